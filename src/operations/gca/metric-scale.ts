import { median } from 'simple-statistics';
import * as z from 'zod';
import { toCamera } from '../../geometry/cameras';
import { Space } from '../../geometry/space';
import { pointAt } from '../../geometry/vectors';
import { evenlySpaced, thinned } from '../../lists';
import type { Operation, OperationContext } from '../operation';
import { MOGE, SCALING_FRAMES } from '../reconstruction/checkpoints';
import { loadCloud } from '../reconstruction/load-cloud';
import { camerasOf, type ReconstructionRecord } from '../reconstruction/record';
import { storedFrames } from '../reconstruction/source';
import { GeometryStep } from '../spatial/localize';

const Args = z.strictObject({ geometry_step: GeometryStep });
const Scale = z.object({
  metres_per_unit: z.number().positive().describe("Multiply the reconstruction's lengths by it."),
  estimate: z.boolean().describe('A network judged it from the pictures.'),
  coordinate_frame: Space.shape.coordinate_frame.meta({ unlisted: true }),
  units: Space.shape.units.meta({ unlisted: true }),
});

const MOST_DEPTHS = 2000;

async function soundingsOf(geometry: ReconstructionRecord, context: OperationContext) {
  const cloud = await loadCloud(geometry.cloud, context);
  const frames = storedFrames(context);
  const views = camerasOf(geometry).flatMap(({ frame: id, extrinsics }) => {
    const [frame, points] = [frames.find((one) => one.id === id), cloud.frames.find((one) => one.frame === id)];
    return frame && points?.pixels.length ? { ...points, frame, extrinsics } : [];
  });
  return thinned(views, SCALING_FRAMES).map(({ frame, extrinsics, pixels, positions }) => ({
    frame,
    depths: evenlySpaced(pixels.length / 2, MOST_DEPTHS).map((at) => ({
      x: pixels[2 * at] ?? 0,
      y: pixels[2 * at + 1] ?? 0,
      depth: toCamera(extrinsics, pointAt(positions, at))[2],
    })),
  }));
}

export const metricScale: Operation<z.infer<typeof Args>, z.infer<typeof Scale>> = {
  name: 'metric_scale',
  description: 'Metres per unit of a reconstruction. It is needed only if that is unscaled, and changes no record.',
  args: Args,
  record: Scale,
  version: (_, { settings }) => ({ code: 1, scaling: MOGE, device: settings.device }),
  async run({ geometry_step: geometry }, context) {
    const { coordinate_frame, units, source } = geometry;
    const scaled = (metres_per_unit: number, estimate: boolean) => ({
      record: { metres_per_unit, estimate, coordinate_frame, units },
    });
    if (units === 'meters') return scaled(1, source === 'network');

    const { worker, modelFolder, settings } = context;
    const soundings = await soundingsOf(geometry, context);
    const job = { soundings, scaling: MOGE, modelFolder, device: settings.device ?? 'auto' };
    const { output: scales = [], setback } = await worker.call('reconstruction.scalesOf', job, context);
    if (scales.length > 0) return scaled(Number(median(scales).toPrecision(4)), true);
    return { record: { error: setback ?? 'No frame has enough points to estimate a scale.' } as never, setback };
  },
  framesToRead: () => [],
  summarize: ({ metres_per_unit, estimate }) => `${metres_per_unit} m per unit${estimate ? ' (an estimate)' : ''}`,
};
