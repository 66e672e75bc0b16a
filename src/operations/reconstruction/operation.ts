import { Space } from '../../geometry/space';
import type { Shape } from '../../graph/figures';
import { thinned, unique } from '../../lists';
import { count } from '../../text';
import type { Operation, OperationContext } from '../operation';
import { camerasOf, ReconstructionArgs, ReconstructionRecord } from './record';
import { DEPTH_ANYTHING, MOGE } from './checkpoints';
import type { Source } from './source';

/** Raise it when the same frames and files would give another record. */
export const CODE_VERSION = 1;

/** What the paper's tool takes. */
const MOST_IN_PAPER = 16;

/** The scene is placed once, as a whole, so that every choice of frames shares one coordinate frame and one cloud. */
export async function reconstructFrames(
  sources: readonly Source[],
  { frame_ids }: ReconstructionArgs,
  context: OperationContext,
) {
  const { reconstruct } = await import('./reconstruct');
  const { record, setback } = await reconstruct(sources, context);
  if ('error' in record) return { record, ...(setback !== undefined && { setback }) };
  const asked = frame_ids ? unique(frame_ids) : record.frame_ids;
  const most = context.settings.preset === 'paper' ? MOST_IN_PAPER : asked.length;
  const ids = [...thinned(asked, most)];
  const chosen = <T>(cameras: (T | null)[]) => ids.map((id) => cameras[record.frame_ids.indexOf(id)] ?? null);
  const note = `It takes ${most} frames at most: these are spread evenly over the ${asked.length} asked for.`;
  return {
    record: {
      ...record,
      frame_ids: ids,
      camera_extrinsics: chosen(record.camera_extrinsics),
      camera_intrinsics: chosen(record.camera_intrinsics),
      notes: ids.length < asked.length ? [...record.notes, note] : record.notes,
    },
  };
}

export const reconstructGeometry: Operation<ReconstructionArgs, ReconstructionRecord> = {
  name: 'reconstruct_geometry',
  description:
    "Places each frame's camera, and the points that it sees, in one coordinate frame: that of the first placed camera. " +
    'Lengths are metres only if units says so, and down is known only if gravity is given. ' +
    'It names no object, and holds nothing that no frame shows. A frame with a null camera has no 3D points.',
  args: ReconstructionArgs,
  record: ReconstructionRecord,
  version: (_, { settings: { geometry = 'auto', geometryFiles, preset = 'full', device = 'auto' } }) => ({
    code: CODE_VERSION,
    geometry,
    preset,
    files: geometry === 'auto' || geometry === 'files' ? geometryFiles : undefined,
    networks:
      geometry === 'auto' || geometry === 'network' ? [DEPTH_ANYTHING.revision, MOGE.revision, device] : undefined,
  }),
  async run(args, context) {
    const { sourcesFor } = await import('./sources');
    return reconstructFrames(sourcesFor(context.settings.geometry), args, context);
  },
  framesToRead: () => [],
  summarize(record) {
    const placed = `${camerasOf(record).length} of ${count(record.frame_ids.length, 'frame')} placed`;
    const doubt = record.camera_doubt ? ', in doubt' : '';
    return `${placed} by ${record.source}, ${record.units === 'meters' ? 'in metres' : 'unscaled'}${doubt}`;
  },
  draw(record) {
    return {
      figure: {
        ...Space.parse(record),
        shapes: camerasOf(record).map((camera): Shape => ({ kind: 'camera', ...camera })),
      },
    };
  },
};
