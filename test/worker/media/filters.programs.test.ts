import { readFileSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { COLOURS, coloursOf, expectColours, ffmpeg, load, quadrants } from './support';

const still = async (name, options) => ffmpeg(name, await quadrants().png().toBuffer(), `-pix_fmt yuv420p ${options}`);
const firstFrame = async (file) => (await load(file)).frames[0];

test.for([
  ['none', [1, 0, 0, 1], 128, 'red green blue grey'],
  ['a quarter turn clockwise, as from a phone held upright', [0, 1, -1, 0], 64, 'blue red grey green'],
  ['a half turn', [-1, 0, 0, -1], 128, 'grey blue green red'],
  ['a quarter turn anticlockwise', [0, -1, 1, 0], 64, 'green grey red blue'],
  ['a mirror', [-1, 0, 0, 1], 128, 'green red grey blue'],
  ['a flip', [1, 0, 0, -1], 128, 'blue grey red green'],
  ['a transposition', [0, 1, 1, 0], 64, 'red blue green grey'],
  ['the other transposition', [0, -1, -1, 0], 64, 'grey green blue red'],
])('applies a display matrix once: %s', async ([, matrix, width, colours]) => {
  const file = await still('a.mp4', '');
  const bytes = readFileSync(file);
  for (const [i, cell] of [0, 1, 3, 4].entries()) {
    bytes.writeInt32BE(matrix[i] * 65536, bytes.indexOf('tkhd') + 44 + 4 * cell);
  }
  writeFileSync(file, bytes);
  const frame = await firstFrame(file);
  expect(frame).toMatchObject({ width, height: 192 - width });
  await expectColours(frame.file, colours);
  await expectColours(ffmpeg('player.png', file, ''), colours);
});

test.for([
  ['in the codec', '-vf setsar=3/2', '', [192, 64]],
  ['in the container', '', '-aspect 3', [192, 64]],
  ['to an odd width', '-vf setsar=10/11,scale=126:64,setsar=10/11', '', [115, 64]],
  ['before turning', '-vf setsar=3/2', '-metadata:s:v rotate=90', [64, 192]],
])('resamples non-square pixels: %s', async ([, encode, remux, [width, height]]) => {
  const frame = await firstFrame(ffmpeg('b.mp4', await still('a.mp4', encode), `-c copy ${remux}`));
  expect(frame).toMatchObject({ width, height });
  expect(await sharp(frame.file).metadata()).toMatchObject({ width, height });
});

test.for([
  ['bt709', 'tv', 'bt709', 'yuv420p'],
  ['bt709', 'pc', 'bt709', 'yuv420p'],
  ['bt601', 'tv', 'smpte170m', 'yuv420p'],
  ['bt601', 'pc', 'bt470bg', 'yuv420p'],
  ['bt601', 'tv', 'unknown', 'yuv420p'],
  ['bt709', 'tv', 'bt709', 'yuv422p10le'],
  ['bt709', 'tv', 'bt709', 'yuv444p'],
  ['bt2020', 'tv', 'bt2020nc', 'yuv420p10le'],
])('keeps the colours of %s at %s range, tagged %s, in %s', async ([matrix, range, tag, format]) => {
  const convert = `-vf scale=out_color_matrix=${matrix}:out_range=${range} -pix_fmt ${format}`;
  const frame = await firstFrame(await still('a.mp4', `${convert} -colorspace ${tag} -color_range ${range}`));
  await expectColours(frame.file, 'red green blue grey');
});

test('keeps the colours of a screen recording in RGB', async () => {
  const frame = await firstFrame(await still('a.mp4', '-c:v libx264rgb -pix_fmt rgb24'));
  await expectColours(frame.file, 'red green blue grey');
});

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const LUMA_2020 = [0.2627, 0.678, 0.0593];
const TO_2020 = [
  [0.6274, 0.3293, 0.0433],
  [0.0691, 0.9195, 0.0114],
  [0.0164, 0.088, 0.8956],
];

/** From ITU-R BT.2100: the signal that shows these BT.2020 nits, on a 1,000-nit display for HLG. */
const SIGNALS = {
  smpte2084: (nits) =>
    nits.map((nit) => (nit / 1e4) ** 0.1593018).map((y) => ((0.8359375 + 18.85156 * y) / (1 + 18.6875 * y)) ** 78.84375),
  'arib-std-b67': (nits) =>
    nits
      .map((nit) => (nit / 1000) * (dot(LUMA_2020, nits) / 1000) ** (-0.2 / 1.2))
      .map((e) => (e <= 1 / 12 ? Math.sqrt(3 * e) : 0.17883277 * Math.log(12 * e - 0.28466892) + 0.55991073)),
};

async function throughHdr(transfer, nits) {
  const picture = await quadrants(nits.map((each) => SIGNALS[transfer](each).map((value) => Math.round(255 * value))));
  const tags = `-color_primaries bt2020 -color_trc ${transfer} -colorspace bt2020nc`;
  const codec = '-vf scale=out_color_matrix=bt2020 -pix_fmt yuv420p10le -c:v libx265 -x265-params log-level=error:qp=4';
  return (await firstFrame(ffmpeg('a.mov', await picture.png().toBuffer(), `${codec} ${tags}`))).file;
}

test.for(Object.keys(SIGNALS))('tone-maps 10-bit %s, keeping midtones and the order of highlights', async (transfer) => {
  const light = (colour) => colour.map((value) => 203 * (value / 255) ** 2.4);
  const midtones = Object.values(COLOURS).map((colour) => TO_2020.map((row) => dot(row, light(colour))));
  await expectColours(await throughHdr(transfer, midtones), 'red green blue grey', 12);

  const whites = [150, 203, 400, 1000].map((nit) => [nit, nit, nit]);
  const [dim, paper, lamp, peak] = (await coloursOf(await throughHdr(transfer, whites))).map(([, green]) => green);
  expect(Math.min(paper - dim, lamp - paper, peak - lamp)).toBeGreaterThan(3);
  expect(paper).toBeGreaterThan(220);
});

test('removes the combing of interlaced video', async () => {
  const comb = "-vf format=yuv420p,geq=lum='if(mod(Y,2),40,200)':cb=128:cr=128 -flags +ildct+ilme -top 1 -qp 1";
  const { channels } = await sharp((await firstFrame(await still('a.mp4', comb))).file).stats();
  expect(channels[1].stdev).toBeLessThan(30); // The comb's is over 90.
});

test('follows a change of size in mid-stream', async () => {
  const file = await still('a.ts', '-vf loop=24:1');
  const second = await still('b.ts', '-vf loop=24:1 -s 64x32 -output_ts_offset 2');
  writeFileSync(file, Buffer.concat([readFileSync(file), readFileSync(second)]));
  const { frames } = await load(file, 2);
  expect(frames.map(({ width }) => width)).toEqual([128, 64]);
  await expectColours(frames[1].file, 'red green blue grey');
});
