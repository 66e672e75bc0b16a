import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { SAMPLE_VIDEO, scratch } from '../../support/environment';
import { expectColours, load, quadrants, refusal } from './support';

/** Each value is text, bytes or a sharp image. */
async function folderOf(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content.toBuffer ? await content.toBuffer() : content);
  }
  return folder;
}

const fileOf = async (name, content) => join(await folderOf({ [name]: content }), name);
const wide = (width) => quadrants().resize(width, 8).jpeg();
const widthsOf = ({ frames }) => frames.map(({ width }) => width);

test.for([
  [1, 128, 'red green blue grey'],
  [2, 128, 'green red grey blue'],
  [3, 128, 'grey blue green red'],
  [4, 128, 'blue grey red green'],
  [5, 64, 'red blue green grey'],
  [6, 64, 'blue red grey green'],
  [7, 64, 'grey green blue red'],
  [8, 64, 'green grey red blue'],
])('applies EXIF orientation %i once, and drops the metadata', async ([orientation, width, colours]) => {
  const { frames } = await load(await fileOf('a.jpg', quadrants().withMetadata({ orientation }).jpeg()));
  expect(frames).toMatchObject([{ width, height: 192 - width, time: null }]);
  await expectColours(frames[0].file, colours);
  expect((await sharp(frames[0].file).metadata()).exif).toBeUndefined();
});

test.for([
  ['PNG', () => quadrants().png()],
  ['16-bit PNG', () => quadrants().toColourspace('rgb16').png()],
  ['WebP', () => quadrants().webp({ lossless: true })],
  ['AVIF', () => quadrants().avif({ quality: 90, effort: 0 })],
  ['TIFF', () => quadrants().tiff({ compression: 'lzw' })],
  ['Display P3', () => quadrants().withIccProfile('p3').jpeg()],
])('reads %s by its content, into sRGB', async ([, image]) => {
  const { frames } = await load(await fileOf('no extension [1]', image()));
  expect(await sharp(frames[0].file).metadata()).toMatchObject({ format: 'jpeg', hasProfile: false });
  await expectColours(frames[0].file, 'red green blue grey');
});

test.for(['b-w', 'cmyk'])('gives a %s JPEG three channels', async (space) => {
  const { frames } = await load(await fileOf('a.jpg', quadrants().toColourspace(space).jpeg()));
  expect(await sharp(frames[0].file).metadata()).toMatchObject({ space: 'srgb', channels: 3 });
});

test('shows transparency as white', async () => {
  const { frames } = await load(await fileOf('a.png', quadrants().ensureAlpha(0).png()));
  await expectColours(frames[0].file, Array(4).fill([255, 255, 255]));
});

test('keeps a plain JPEG byte for byte', async () => {
  const file = await fileOf('a.jpg', quadrants().jpeg());
  expect(readFileSync((await load(file)).frames[0].file)).toEqual(readFileSync(file));
});

test('takes only the images of a folder, in natural order', async () => {
  const junk = { '.DS_Store': 'x', '._2.jpg': 'x', 'notes.txt': 'x', 'old.jpg/1.jpg': wide(9) };
  const images = { '10.jpg': wide(12), '2.jpg': wide(11), 'IMG.JPG': wide(14), 'a.png': wide(13).png() };
  const sampling = await load(await folderOf({ ...junk, ...images }));
  expect(widthsOf(sampling)).toEqual([11, 12, 13, 14]);
  expect(sampling.warnings).toEqual([]);
});

test('samples a folder like a video', async () => {
  const folder = await folderOf(Object.fromEntries(Array.from({ length: 11 }, (_, i) => [`${i}.jpg`, wide(10 + i)])));
  expect(widthsOf(await load(folder, 4))).toEqual([10, 13, 16, 20]);
  expect(widthsOf(await load(folder, 1))).toEqual([10]);
});

test('looks in images/, past a preview and depth maps', async () => {
  const others = { 'preview.jpg': wide(9), 'depth/1.png': wide(9).png() };
  const folder = await folderOf({ ...others, 'images/1.jpg': wide(11), 'images/2.jpg': wide(12) });
  expect(widthsOf(await load(folder))).toEqual([11, 12]);
});

test('keeps several images in the order given, repeats too', async () => {
  const folder = await folderOf({ 'a.jpg': wide(11), 'b.jpg': wide(12) });
  expect(widthsOf(await load(['b.jpg', 'a.jpg', 'b.jpg'].map((name) => join(folder, name))))).toEqual([12, 11, 12]);
});

test('skips a broken image in a folder and says so, but refuses one that was named', async () => {
  const cut = (await quadrants().resize(512).jpeg().toBuffer()).subarray(0, 1000);
  const folder = await folderOf({ '1.jpg': wide(11), '2.jpg': cut, '3.jpg': '', '4.jpg': wide(14) });
  const sampling = await load(folder);
  expect(widthsOf(sampling)).toEqual([11, 14]);
  expect(sampling.warnings.join()).toMatch(/2\.jpg is not an image.*3\.jpg is not an image/);
  await expect(load([join(folder, '1.jpg'), join(folder, '2.jpg')])).rejects.toMatchObject(refusal(/2\.jpg is not/));
});

test.for(['heic\0\0\0\0mif1heic', 'mif1\0\0\0\0mif1heic'])('says how to convert HEIC named .jpeg', async (brands) => {
  const file = await fileOf('IMG_1.jpeg', `\0\0\0\x18ftyp${brands}`);
  for (const path of [file, dirname(file)]) {
    await expect(load(path)).rejects.toMatchObject(refusal(/IMG_1\.jpeg is a HEIC photo.*heif-convert/));
  }
});

test('refuses a video or an SVG among images', async () => {
  const image = await fileOf('a.jpg', wide(11));
  const svg = await fileOf('b.png', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  for (const other of [SAMPLE_VIDEO, svg]) {
    await expect(load([image, other])).rejects.toMatchObject(refusal(/is not an image.*Give one video/));
  }
});
