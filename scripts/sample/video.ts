import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Stage } from './stage';
import { FRAME_COUNT, FRAME_RATE } from './walk';

const TARGET_BYTES = 920_000;

const ENCODING = [
  ['-vf', 'scale=out_color_matrix=bt709,format=yuv420p'],
  ['-colorspace', 'bt709', '-color_primaries', 'bt709', '-color_trc', 'bt709'],
  ['-c:v', 'libx264', '-preset', 'slow', '-g', String(3 * FRAME_RATE)],
  ['-b:v', String(Math.round((8 * TARGET_BYTES * FRAME_RATE) / FRAME_COUNT))],
  ['-movflags', '+faststart'],
].flat();

/** Renders the whole walk as H.264, in two passes so that it lands on its target size. */
export async function writeVideo(stage: Stage, absolutePath: string) {
  const folder = await mkdtemp(join(tmpdir(), 'retac-sample-'));
  const ffmpeg = (...output: string[]) =>
    execFileSync(
      'ffmpeg',
      ['-v', 'error', '-y', '-framerate', String(FRAME_RATE), '-i', '%d.png', ...ENCODING, ...output],
      { cwd: folder },
    );
  try {
    for (let frame = 0; frame < FRAME_COUNT; frame++) {
      await writeFile(join(folder, `${frame}.png`), await stage.picture(frame));
    }
    ffmpeg('-pass', '1', '-f', 'null', '-');
    ffmpeg('-pass', '2', absolutePath);
  } finally {
    await rm(folder, { recursive: true });
  }
}
