// A tool named reconstruct_geometry is one more source: it gives cameras and depth, and the rest is done here.
import { resolve } from 'node:path';
import * as z from 'zod';
import { Digest } from '../../frame';
import { cameraAxes } from '../../geometry/cameras';
import { isRotation } from '../../geometry/similarity';
import { Extrinsics, Intrinsics } from '../../geometry/space';
import { digestOfBytes } from '../../graph/digest';
import type { OperationContext } from '../operation';
import { notesOn, storedFrames, Unavailable, type Source } from '../reconstruction/source';
import { TRANSFER, type Catalogue } from './catalogue';

/** Calls one of the server's tools, and checks its reply. */
type Ask = <Reply>(
  tool: string,
  args: object,
  reply: z.ZodType<Reply>,
) => Promise<{ record: Reply } | { error: string }>;

const Camera = Extrinsics.refine((camera) => isRotation(cameraAxes(camera)), 'its first three columns are no rotation');
const Lens = Intrinsics.refine(([[fx], [, fy]]) => fx > 0 && fy > 0, 'its focal lengths are not positive');

/** Each list follows the frames that the tool was given. */
const replyFor = (frames: number) =>
  z.object({
    camera_extrinsics: z.array(Camera.nullable()).length(frames),
    camera_intrinsics: z.array(Lens.nullable()).length(frames),
    depth: z.array(Digest.nullable()).length(frames),
    depth_step: z.number().positive(),
    metric_scale: z.number().positive().nullable().default(null),
    notes: z.array(z.string()).default([]),
  });

const blobNamed = (digest: string) =>
  z.object({
    base64: z
      .string()
      .transform((text) => Buffer.from(text, 'base64'))
      .refine((bytes) => digestOfBytes(bytes) === digest, 'it has another SHA-256 digest'),
  });

async function surveyBy(ask: Ask, context: OperationContext) {
  const { store, worker, report } = context;
  const demand = async <Reply>(tool: string, args: object, reply: z.ZodType<Reply>) => {
    const outcome = await ask(tool, args, reply);
    if ('error' in outcome) throw new Unavailable(outcome.error);
    return outcome.record;
  };
  const frames = storedFrames(context);
  const reply = await demand('reconstruct_geometry', {}, replyFor(frames.length));
  const posed = [];
  const faults = [];
  for (const [index, frame] of frames.entries()) {
    const [extrinsics, intrinsics, digest] = [
      reply.camera_extrinsics[index],
      reply.camera_intrinsics[index],
      reply.depth[index],
    ];
    if (!extrinsics || !intrinsics) {
      faults.push({ frame: frame.id, fault: 'Not placed by the tool' });
      continue;
    }
    if (digest && !store.hasBlob(digest, 'png')) {
      report({ message: 'Fetching depth from the tool server', done: index, total: frames.length });
      store.putBlob((await demand(TRANSFER.get, { digest }, blobNamed(digest))).base64, digest, 'png');
    }
    const depth = digest ? resolve(store.blobPath(digest, 'png')) : undefined;
    posed.push({ frame, extrinsics, intrinsics, intrinsicsFor: frame, picture: undefined, depth });
  }
  const lifted = await worker.call('reconstruction.fromDepth', { posed, step: reply.depth_step }, context);
  const notes = [...reply.notes, ...notesOn([...faults, ...lifted.faults])];
  return { views: lifted.views, dense: true, metresPerUnit: reply.metric_scale, notes };
}

export const toolSource = ({ name, version }: Catalogue, ask: Ask): Source => ({
  name: `tool ${name}`,
  prepare: (context) => Promise.resolve({ version, survey: () => surveyBy(ask, context) }),
});
