import * as z from 'zod';
import { FrameId } from '../frame';
import { count } from '../text';
import { framesIn, type Operation } from './operation';

const Args = z.strictObject({
  frame_ids: z.array(FrameId).min(1).optional().describe('The frames to look at. Default: all of them.'),
});
const Looked = z.object({ frame_ids: z.array(FrameId) });

export const inspectFrames: Operation<z.infer<typeof Args>, z.infer<typeof Looked>> = {
  name: 'inspect_frames',
  description: 'Shows the chosen frames to the reader again, for a closer look. It detects and measures nothing.',
  args: Args,
  record: Looked,
  instant: true,
  version: () => 1,
  run({ frame_ids }, scene) {
    const ids = framesIn(scene, frame_ids).map(({ id }) => id);
    return Promise.resolve({ record: { frame_ids: ids } });
  },
  framesToRead: ({ frame_ids }) => frame_ids,
  summarize: ({ frame_ids }) =>
    frame_ids.length > 4 ? count(frame_ids.length, 'frame') : `frames ${frame_ids.join(', ')}`,
};
