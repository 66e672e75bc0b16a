import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import type { Stage } from './stage';
import { CAMERA, poseAt } from './walk';

const table = (rows: number[][]) => rows.map((row) => `${row.join(' ')}\n`).join('');

/** Writes `images/`, `depth/` (16 bits, millimetres), `poses.txt` (one line per image, in name order) and `K.txt`. */
export async function writeRgbd(stage: Stage, frames: number[], folder: string) {
  const { width, height, fx, fy, cx, cy } = CAMERA;
  await mkdir(join(folder, 'images'), { recursive: true });
  await mkdir(join(folder, 'depth'), { recursive: true });
  for (const frame of frames) {
    const name = String(frame).padStart(5, '0');
    await sharp(await stage.picture(frame))
      .jpeg({ quality: 85, mozjpeg: true })
      .toFile(join(folder, 'images', `${name}.jpg`));
    const { depth } = await stage.surfaces(frame);
    await sharp(depth, { raw: { width, height, channels: 1 } })
      .toColourspace('grey16')
      .png({ compressionLevel: 9, adaptiveFiltering: true })
      .toFile(join(folder, 'depth', `${name}.png`));
  }
  await writeFile(join(folder, 'poses.txt'), table(frames.map(poseAt)));
  await writeFile(
    join(folder, 'K.txt'),
    table([
      [fx, 0, cx],
      [0, fy, cy],
      [0, 0, 1],
    ]),
  );
}
