// The sample's 3D run, and variations of it.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLOUD_EXTENSION, decodeCloud, encodeCloud } from '../../src/geometry/cloud';
import { Store } from '../../src/storage/store';
import { ROOT } from './paths';

const SAMPLE = join(ROOT, 'media/sample');

/** Copies the run into `folder` as `name`, with its media unless told otherwise. `change` may alter each line's JSON. */
export function spaceSample(folder, name, { change = () => {}, media = true } = {}) {
  if (media) cpSync(join(SAMPLE, 'room'), join(folder, 'room'), { recursive: true, force: false });
  const lines = readFileSync(join(SAMPLE, 'distance.retac'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  lines.forEach(change);
  writeFileSync(join(folder, name), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return join(folder, name);
}

/** Points the run's figures at a cloud with each point twice. The run's own must be in the store beside it. */
export async function doubleCloud(file) {
  const [text, store] = [readFileSync(file, 'utf8'), new Store(join(dirname(file), '.retac'))];
  const [, digest] = /"cloud":"(\w+)"/.exec(text);
  const { frames } = decodeCloud(readFileSync(store.blobPath(digest, CLOUD_EXTENSION)));
  const doubled = store.putBlob(
    encodeCloud({ dense: true, frames: [...frames, ...frames] }),
    undefined,
    CLOUD_EXTENSION,
  );
  writeFileSync(file, text.replaceAll(digest, doubled));
}

/** Drags from one place on the shown frame to another, in the frame's pixels. `release` is called to let go. */
export async function dragOnFrame(page, view, from, to, release = () => page.mouse.up()) {
  const { x, y, width } = await view.locator('.boxes').boundingBox();
  const onScreen = ([column, row]) => [x + (column * width) / 640, y + (row * width) / 640];
  await page.mouse.move(...onScreen(from));
  await page.mouse.down();
  await page.mouse.move(...onScreen(to), { steps: 3 });
  return release();
}

/** A drag that takes the couch's box in frame 1 down onto the coffee table. */
export const OVER_THE_TABLE = [
  [450, 300],
  [450, 400],
];
