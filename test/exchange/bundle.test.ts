import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { Labels } from '../../src/annotation/labels';
import { packBundle, unpackBundle } from '../../src/exchange/bundle';
import { importFile } from '../../src/exchange/import';
import { digestOfBytes } from '../../src/graph/digest';
import { storeFor } from '../../src/runs/host';
import { pointsOf } from '../../src/runs/points';
import { previewChange } from '../../src/runs/preview';
import { desk, settings } from '../support/desk';
import { ROOT, scratch } from '../support/environment';
import { ADA, elsewhere, exported, FIRST_ERROR, opened, png } from './support';
import { damaged, expectReadOrRefused } from '../support/fuzz';

const FIXTURE = join(ROOT, 'test/fixtures/bundle-1.zip');
const BYTES = readFileSync(FIXTURE);
const contents = () => unpackBundle(BYTES, '');
const blobOf = (host, { file, history }, digest) => readFileSync(storeFor(host, file, history.header).blobPath(digest));

test('a bundle opens elsewhere with its branches, frames and labels', async () => {
  const { host, file, ask, edit } = await desk();
  await ask();
  await edit('evidence/s1.1', { value: 5 });
  const run = opened(file);
  new Labels(host).add(ADA, { ...run, node: 'evidence/s1.1' }, FIRST_ERROR);

  const other = elsewhere();
  const [copy] = await other.takeFile((await exported(host, file, 'bundle', 'run.zip')).file);
  expect(copy.view).toEqual(run.view);
  expect(copy.history.header.media).toEqual(['room.mp4']);
  for (const { digest } of run.view.frames)
    expect(blobOf(other.host, copy, digest).equals(blobOf(host, run, digest))).toBe(true);
  expect(other.labels.on(copy.history, copy.branch)).toEqual(new Labels(host).on(run.history, run.branch));
  const preview = await previewChange(other.host, copy, { edits: settings('evidence/s1.1', { value: 6 }) });
  expect(preview.calls.kept).toBeGreaterThan(0);
});

test('a run in 3D brings its points', async () => {
  const [mine, other] = [elsewhere(), elsewhere()];
  const run = opened(join(ROOT, 'media/sample/distance.retac'));
  const { file, warnings } = await exported(mine.host, run.file, 'bundle', 'run.zip');
  const [copy] = await other.takeFile(file);
  const { cloud } = run.view.nodes.find(({ figure }) => figure?.cloud).figure;
  const points = await pointsOf(other.host, copy, cloud, { rebuild: false });
  expect(warnings).toEqual([]);
  expect(points.positions.length).toBeGreaterThan(1000);
  expect(digestOfBytes(points.positions)).toBe(
    digestOfBytes((await pointsOf(mine.host, run, cloud, { rebuild: false })).positions),
  );
});

test('a bundle of version 1 opens, also after it was unpacked and zipped again', async () => {
  const again = zipSync({ 'My Bundle': unzipSync(BYTES), __MACOSX: { '._x': Buffer.of(0) } });
  for (const content of [BYTES, again]) {
    const { host, take, labels } = elsewhere();
    const [run] = await take(content);
    expect(run.view.nodes).toHaveLength(4);
    expect(blobOf(host, run, run.view.frames[0].digest).length).toBeGreaterThan(100);
    expect(labels.on(run.history, run.branch)).toMatchObject([{ target: { node: 'count@0' } }]);
  }
});

test("it overwrites no run, and displaces none of the user's labels", async () => {
  const { take, labels } = elsewhere();
  const [first] = await take(BYTES);
  appendFileSync(first.file, '\n');
  const kept = readFileSync(first.file, 'utf8');
  const mine = labels.add(ADA, { ...first, node: 'look' }, FIRST_ERROR);
  const bundle = await contents();
  const later = { ...mine, id: 'later', created: '2999', verdict: 'unsure' };
  const replacing = { ...mine, id: 'replacing', subject: { run: mine.subject.run }, replaces: [mine.id] };
  const foreign = { ...mine, id: 'foreign', subject: { run: 'f'.repeat(64) } };
  const [second] = await take(packBundle({ ...bundle, labels: [...bundle.labels, later, replacing, foreign] }));
  expect(second.file).toMatch(/given-2\.retac$/);
  expect(readFileSync(first.file, 'utf8')).toBe(kept);
  expect(
    labels
      .all()
      .labels.map(({ id }) => id)
      .sort(),
  ).toEqual([bundle.labels[0].id, mine.id, 'replacing'].sort());
  expect(second.notes[1]).toMatch(/Skipped 1 label/);
});

test('a frame that differs from its digest is seen by no other run', async () => {
  const { host, take } = elsewhere();
  const bundle = await contents();
  const [{ digest, bytes }] = bundle.blobs;
  const [planted] = await take(
    packBundle({ ...bundle, blobs: [{ digest, extension: 'jpg', bytes: await png('blue') }] }),
  );
  const [honest] = await take(BYTES);
  expect(planted.notes.at(-1)).toMatch(/1 of its files differ/);
  expect(blobOf(host, honest, digest).equals(bytes)).toBe(true);
  expect(storeFor(host, join(host.folder, 'in/own.retac'), honest.history.header).hasBlob(digest)).toBe(false);
  const successor = { ...honest.history.header, created: new Date().toISOString() };
  expect(storeFor(host, planted.file, successor).hasBlob(digest)).toBe(false);
});

test('outside the workspace, all of it stays in the folder that was named', async () => {
  const { host, files } = elsewhere();
  const out = scratch();
  await importFile(host, FIXTURE, out);
  expect(files()).toEqual([]);
  expect(new Labels({ folder: out }).all().labels).toHaveLength(1);
});

/** The zip, with another size declared for its last file. */
function declaring(size, zip) {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
  return bytes;
}

test('a bad bundle is refused, and leaves nothing', async () => {
  const { take, files, host } = elsewhere();
  const target = join(scratch(), 'escaped');
  const withFile = (name, bytes = Buffer.alloc(1e6)) => zipSync({ ...unzipSync(BYTES), [name]: bytes });
  const blob = `blobs/${'a'.repeat(64)}.jpg`;
  const bundle = await contents();
  const cases = [
    [withFile('../escaped'), /invalid relative path/],
    [withFile('blobs\\..\\..\\escaped'), /invalid relative path/],
    [withFile(target), /absolute path/],
    [withFile('run.retac'), /run.retac is damaged/],
    [declaring(2 ** 31, withFile(blob)), /limit of 1 GB/],
    [declaring(10, withFile(blob)), /too many bytes/],
    [withFile('retac-bundle.json', Buffer.from('{"version": 2}')), /Update ReTAC Debugger/],
    [zipSync({ 'a.txt': Buffer.of(1) }), /has no retac-bundle.json/],
    [BYTES.subarray(0, -30), /cannot be opened as a bundle/],
    [packBundle({ ...bundle, run: Buffer.from('hello') }), /The run in .*given is not a run/],
  ];
  for (const [content, message] of cases)
    await expect(take(content)).rejects.toMatchObject({ kind: 'input', message: expect.stringMatching(message) });
  expect(files().filter((name) => name !== 'in')).toEqual([]);
  expect([target, join(host.folder, 'escaped')].filter(existsSync)).toEqual([]);
});

test('a damaged bundle gives the same contents, or is refused clearly', async () => {
  const whole = await contents();
  await expectReadOrRefused(damaged(BYTES), async (bytes) => expect(await unpackBundle(bytes, '')).toEqual(whole), 300);
});
