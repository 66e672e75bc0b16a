import * as z from 'zod';
import { FrameId } from '../../frame';
import { ShownFrames, type Role } from '../../models/role';
import { brief } from '../../text';
import { Box } from '../detection/record';
import { framesIn, type Operation } from '../operation';
import template from './reader.md';

const Reply = z.object({ text: z.string() });

export const readerRole: Role<{ frames: z.infer<typeof ShownFrames> }, z.infer<typeof Reply>> = {
  name: 'reader',
  template,
  inputs: z.object({ frames: ShownFrames }),
  reply: Reply,
};

const Args = z.strictObject({
  frame_ids: z.array(FrameId).length(1).describe('The one frame to read.'),
  box: Box.optional().describe('[x0, y0, x1, y1] in pixels, as a detection gives it. Default: the whole frame.'),
});
const Read = z.object({
  text: z.string().describe('Empty if there is none.'),
  frame_ids: z.array(z.int()),
  box: Box.nullish(),
});

const summarize = ({ text }: { text: string }) => (text ? brief(`"${text}"`) : 'no text');

export const readText: Operation<z.infer<typeof Args>, z.infer<typeof Read>> = {
  name: 'read_text',
  description: 'Has the model read the text in a part of a frame, enlarged.',
  args: Args,
  record: Read,
  version: () => 1,
  consult: ({ frame_ids, box }, scene) => ({
    role: readerRole,
    inputs: { frames: framesIn(scene, frame_ids).map(({ id, time }) => ({ id, time, marking: box && { crop: box } })) },
    faults: () => [],
    summarize: (reply) => summarize(Reply.parse(reply)),
  }),
  run: ({ frame_ids, box = null }, _, reply) => Promise.resolve({ record: { ...Reply.parse(reply), frame_ids, box } }),
  framesToRead: ({ frame_ids }) => frame_ids,
  summarize,
  draw: ({ text, frame_ids, box }) => ({
    frames: frame_ids,
    marks: box ? frame_ids.map((frame) => ({ frame, box, label: brief(text, 30) })) : [],
  }),
};
