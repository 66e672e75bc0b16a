import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SAMPLE_VIDEO, scratch } from '../../support/environment';
import { loopbackServer } from '../../support/loopback';
import { load, refusal } from './support';

const UNREADABLE = refusal(/is not a video that can be read.*convert it to MP4/);
const playlist = (entry) => `#EXTM3U\n#EXT-X-TARGETDURATION:15\n#EXTINF:15,\n${entry}\n#EXT-X-ENDLIST\n`;

function besideVideo(name, content) {
  const folder = scratch();
  copyFileSync(SAMPLE_VIDEO, join(folder, 'other.mp4'));
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test.for([
  ['text', 'a.mp4', 'Not a video.'],
  ['a video cut off in its header', 'a.mp4', readFileSync(SAMPLE_VIDEO).subarray(0, 30)],
  ['a script that names another file', 'a.mp4', 'ffconcat version 1.0\nfile other.mp4\n'],
  ['a playlist that names another file', 'a.m3u8', playlist('other.mp4')],
])('refuses %s', async ([, name, content]) => {
  await expect(load(besideVideo(name, content))).rejects.toMatchObject(UNREADABLE);
});

test('fetches neither an address nor a playlist entry', async () => {
  let requests = 0;
  const server = await loopbackServer((_, response) => response.end(readFileSync(SAMPLE_VIDEO), () => requests++));
  onTestFinished(server.close);
  const address = `${server.origin}/a.mp4`;
  await expect(load(address)).rejects.toMatchObject(refusal(/does not exist.*local video/));
  await expect(load(besideVideo('a.m3u8', playlist(address)))).rejects.toMatchObject(UNREADABLE);
  expect(requests).toBe(0);
});

test.skipIf(process.platform === 'win32')('takes a name that looks like a protocol or a pattern as a name', async () => {
  const file = besideVideo('concat:é %03d|b?.mp4', readFileSync(SAMPLE_VIDEO));
  expect((await load(file, 2)).frames).toHaveLength(2);
});
