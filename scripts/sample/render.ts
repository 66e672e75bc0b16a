import { resolve } from 'node:path';
import { Command } from 'commander';
import { writeRgbd } from './rgbd';
import { withStage } from './stage';
import { writeTruth } from './truth';
import { writeVideo } from './video';
import { SAMPLED_FRAMES } from './walk';

const VIDEO = 'media/sample/room.mp4';
const RGBD = 'media/sample/room';
const TRUTH = 'test/fixtures/room-truth.json';
const inProject = (path: string) => resolve(import.meta.dirname, '../..', path);

const { rgbd } = new Command('npx tsx scripts/sample/render.ts')
  .description(`Renders the sample walk to ${VIDEO}, ${RGBD} and ${TRUTH}. Needs chromium and ffmpeg on the PATH.`)
  .option('--rgbd <folder>', 'write only the 32 samples with their depth, poses and intrinsics, there')
  .parse()
  .opts<{ rgbd?: string }>();

await withStage(async (stage) => {
  if (rgbd !== undefined) return writeRgbd(stage, SAMPLED_FRAMES, rgbd);
  await writeVideo(stage, inProject(VIDEO));
  await writeRgbd(stage, SAMPLED_FRAMES, inProject(RGBD));
  await writeTruth(stage, inProject(TRUTH));
});
console.log(`Wrote ${rgbd ?? `${VIDEO}, ${RGBD} and ${TRUTH}`}`);
