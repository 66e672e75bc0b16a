import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { evenly, ffmpeg, load, numbered, numbersOf, refusal } from './support';

const H264 = '-c:v libx264 -bf 3 -x264-params keyint=30:scenecut=0:b-adapt=0';
const HEVC = '-c:v libx265 -x265-params log-level=error:keyint=30:scenecut=0:b-adapt=0';

const probe = (file, entries) =>
  JSON.parse(execFileSync('ffprobe', ['-v', 'quiet', '-show_entries', entries, '-of', 'json', file]).toString());

async function expectFrames(file, length, first = 0, count = 32) {
  const { frames, warnings } = await load(file, count);
  const indexes = evenly(length, count);
  expect(frames.map(({ sourceIndex }) => sourceIndex)).toEqual(indexes);
  expect(await numbersOf(frames)).toEqual(indexes.map((index) => first + index));
  expect(frames.map(({ time }) => time)).toEqual(indexes.map((index) => expect.closeTo(index / 25, 3)));
  return warnings;
}

describe('takes exactly the right frames, with their times, from', () => {
  test.for([
    ['H.264 with B-frames', 'a.mp4', H264],
    ['a single group', 'a.mp4', '-c:v libx264 -g 999 -sc_threshold 0'],
    ['open H.264 groups', 'a.mp4', `${H264}:open-gop=1`],
    ['open HEVC groups', 'a.mov', `${HEVC}:open-gop=1`],
    ['HEVC with leading frames', 'a.mp4', `${HEVC}:open-gop=0:min-keyint=30:radl=2`],
    ['HEVC with temporal layers', 'a.mp4', `${HEVC}:temporal-layers=1`],
    ['gradual refresh', 'a.mp4', '-c:v libx264 -x264-params keyint=30:scenecut=0:intra-refresh=1'],
    ['fragmented MP4', 'a.mp4', `${H264} -movflags frag_keyframe+empty_moov`],
    ['a clock that starts late', 'a.mkv', `${H264} -output_ts_offset 100`],
    ['a transport stream', 'a.ts', H264],
    ['interlaced H.264', 'a.ts', `${H264}:interlaced=1`],
    ['FLV', 'a.flv', H264],
    ['AVI, which has no display times', 'a.avi', H264],
    ['a bare H.264 stream', 'a.h264', H264],
    ['MPEG-4 in AVI', 'a.avi', '-c:v mpeg4 -bf 2 -q:v 3'],
    ['MPEG-2', 'a.mpg', '-c:v mpeg2video -bf 2 -q:v 3'],
    ['Motion JPEG', 'a.avi', '-c:v mjpeg -pix_fmt yuvj420p'],
    ['ProRes', 'a.mov', '-c:v prores -pix_fmt yuv422p10le'],
    ['VP9', 'a.webm', '-c:v libvpx-vp9 -g 30 -cpu-used 5'],
    ['AV1', 'a.mp4', '-c:v libaom-av1 -g 30 -cpu-used 8'],
    ['GIF', 'a.gif', '-pix_fmt gray'],
  ])('%s', async ([, name, options]) => {
    expect(await expectFrames(numbered(name, 200, options), 200)).toEqual([]);
  });

  test('VP8 with frames that are never shown', async () => {
    const options = `-c:v libvpx -auto-alt-ref 1 -lag-in-frames 16 -passlogfile ${numbered('log.mp4', 1)}`;
    numbered('first.webm', 200, `${options} -pass 1`);
    const file = numbered('a.webm', 200, `${options} -pass 2`);
    expect(probe(file, 'packet=pts').packets.length).toBeGreaterThan(200);
    expect(await expectFrames(file, 200)).toEqual([]);
  });

  test("a browser's WebM, with no duration, count or index", async () => {
    const file = numbered('a.webm', 200, '-c:v libvpx -deadline realtime -cpu-used 8 -g 30 -live 1');
    expect(probe(file, 'format=duration').format).toEqual({});
    expect(await expectFrames(file, 200)).toEqual([]);
  });

  test('a clip trimmed by an edit list', async () => {
    const file = ffmpeg('cut.mp4', numbered('a.mp4', 120, '-g 999 -sc_threshold 0'), '-c copy', '-ss 3');
    expect(probe(file, 'stream=nb_frames').streams[0].nb_frames).toBe('120');
    expect(await expectFrames(file, 45, 75)).toEqual([]);
  });

  test('a recording that starts in mid-stream', async () => {
    const file = numbered('a.ts', 200, `${H264}:open-gop=1`);
    writeFileSync(file, readFileSync(file).subarray(Number(probe(file, 'packet=pos').packets[10].pos)));
    await expectFrames(file, 170, 30);
  });

  test('two recordings joined, whose clock starts again', async () => {
    const file = numbered('a.ts', 100, H264);
    const second = numbered('b.ts', 200, `${H264} -vf trim=start_frame=100,setpts=PTS-STARTPTS`);
    writeFileSync(file, Buffer.concat([readFileSync(file), readFileSync(second)]));
    await expectFrames(file, 200);
  });

  test('every position in an open group', async () => {
    const file = numbered('a.mp4', 70, `${H264}:open-gop=1`);
    for (const count of [2, 3, 7, 19, 70]) expect(await expectFrames(file, 70, 0, count)).toEqual([]);
  });
});

test('gives each frame of a variable-rate clip its own time', async () => {
  const file = numbered('a.mp4', 100, `${H264} -vf setpts=N*N+N -fps_mode passthrough`);
  const { frames } = await load(file);
  expect(await numbersOf(frames)).toEqual(evenly(100));
  expect(frames.map(({ time }) => time)).toEqual(evenly(100).map((n) => (n * n + n) / 25));
});

test.for([1, 5])('takes each frame of a %i-frame clip once', async (length) => {
  const { frames } = await load(numbered('a.mp4', length));
  expect(await numbersOf(frames)).toEqual([...Array(length).keys()]);
});

test('takes the video, not its larger cover picture', async () => {
  const cover = '-f lavfi -i color=red:640x480:d=0.04 -map 1 -map 0 -c:v:0 mjpeg -c:v:1 copy';
  await expectFrames(ffmpeg('b.mp4', numbered('a.mp4', 50), `${cover} -disposition:v:0 attached_pic`), 50);
});

test.for([
  ['sound alone', '-f lavfi -i sine=d=1 -map 1'],
  ['sound with a cover picture', '-f lavfi -i sine=d=1 -map 1 -map 0 -c:v mjpeg -disposition:v attached_pic'],
])('refuses %s', async ([, options]) => {
  await expect(load(ffmpeg('b.mp4', numbered('a.mp4', 1), options))).rejects.toMatchObject(refusal(/no video track/));
});

describe('a damaged video', () => {
  function zeroPackets(file, isBroken) {
    const bytes = readFileSync(file);
    for (const [i, { pos, size }] of probe(file, 'packet=pos,size').packets.entries()) {
      if (isBroken(i)) bytes.fill(0, Number(pos), Number(pos) + Number(size));
    }
    writeFileSync(file, bytes);
    return file;
  }

  test('gives a neighbour, under its own index and time, for each broken frame', async () => {
    const { frames, warnings } = await load(zeroPackets(numbered('a.mp4', 125, '-g 1'), (i) => i === 8 || i === 124));
    const indexes = evenly(125).map((index) => ({ 8: 9, 124: 123 })[index] ?? index);
    expect(await numbersOf(frames)).toEqual(indexes);
    expect(frames.map(({ sourceIndex, time }) => [sourceIndex, time])).toEqual(indexes.map((i) => [i, i / 25]));
    expect(warnings).toContain('2 of 32 sampled frames did not decode: 2 replaced by a neighbour, 0 left out.');
  });

  test('goes on past a broken stretch', async () => {
    const { frames, warnings } = await load(zeroPackets(numbered('a.mp4', 200, H264), (i) => i >= 60 && i < 90));
    const numbers = await numbersOf(frames);
    expect(numbers).toEqual(expect.arrayContaining(evenly(200).filter((index) => index < 60 || index >= 90)));
    expect(frames.map(({ id, sourceIndex }) => [id, sourceIndex])).toEqual(numbers.map((number, i) => [i + 1, number]));
    expect(warnings.join()).toMatch(/5 of 32 sampled frames did not decode/);
  });

  test.for([
    ['a.mp4', '-movflags faststart'],
    ['a.mkv', ''],
  ])('is sampled as far as it goes when cut off: %s', async ([name, options]) => {
    const file = numbered(name, 200, `-bf 0 -g 30 ${options}`);
    writeFileSync(file, readFileSync(file).subarray(0, Number(probe(file, 'packet=pos').packets[100].pos)));
    expect((await expectFrames(file, 100)).join()).toMatch(/cut short/);
  });

  test('is refused when nothing decodes', async () => {
    const file = zeroPackets(numbered('a.mp4', 100, H264), () => true);
    await expect(load(file)).rejects.toMatchObject(refusal(/No frame of .*a\.mp4 could be decoded/));
  });
});
