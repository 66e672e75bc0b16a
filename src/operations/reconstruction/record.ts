import * as z from 'zod';
import { FrameId } from '../../frame';
import { CloudName, Extrinsics, Intrinsics, Space } from '../../geometry/space';

export const ReconstructionArgs = z.strictObject({
  frame_ids: z.array(FrameId).min(1).optional().describe('The frames to place. Default: all of them.'),
});
export type ReconstructionArgs = z.infer<typeof ReconstructionArgs>;

export const ReconstructionRecord = z.object({
  source: z.string().describe('Where it came from: files, network, colmap, or a tool of yours.'),
  ...Space.shape,
  cloud: CloudName,
  metric_scale: z.number().positive().nullable().describe('Metres per unit of the source, already applied; or null.'),
  frame_ids: z.array(FrameId),
  camera_extrinsics: z
    .array(Extrinsics.nullable())
    .describe('World to camera, for each of frame_ids; null for a frame that could not be placed.'),
  camera_intrinsics: z.array(Intrinsics.nullable()),
  notes: z.array(z.string()).describe('What is missing or doubtful, and why.'),
});
export type ReconstructionRecord = z.infer<typeof ReconstructionRecord>;

/** The frames that were placed, with their cameras. */
export const camerasOf = ({ frame_ids, camera_extrinsics, camera_intrinsics }: ReconstructionRecord) =>
  frame_ids.flatMap((frame, at) => {
    const [extrinsics, intrinsics] = [camera_extrinsics[at], camera_intrinsics[at]];
    return extrinsics && intrinsics ? { frame, extrinsics, intrinsics } : [];
  });
