import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const CLIPS = join(tmpdir(), 'retac-bench-clips');

export const run = (program, ...args) => execFileSync(program, ['-v', 'error', ...args.flat()], { encoding: 'utf8' });

/** Real footage, looped to length at 30 frames a second, and then copied `times` over. */
export function clip({ times = 1, ...made }) {
  const once = encoded(made);
  const file = once.replace(/\.mp4$/, `-${times}.mp4`);
  if (times === 1) return once;
  if (!existsSync(file)) run('ffmpeg', '-stream_loop', `${times - 1}`, '-i', once, '-c', 'copy', file);
  return file;
}

function encoded({ size, seconds, keyframes }) {
  const file = join(CLIPS, `${size.replace(':', 'x')}-${keyframes}.mp4`);
  if (existsSync(file)) return file;
  const footage = join(process.env.RETAC_TEST_DATA, 'vsi-scenes/scannet/scene0488_00.mp4');
  mkdirSync(CLIPS, { recursive: true });
  const input = ['-y', '-stream_loop', '-1', '-i', footage, '-an', '-vf', `setpts=N/30/TB,scale=${size}`, '-r', '30'];
  const codec = `-c:v libx264 -preset veryfast -g ${keyframes} -sc_threshold 0 -t ${seconds} -f mp4`.split(' ');
  run('ffmpeg', input, codec, `${file}.part`);
  renameSync(`${file}.part`, file);
  return file;
}
