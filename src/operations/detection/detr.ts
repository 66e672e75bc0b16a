import * as z from 'zod';
import type { Frame } from '../../frame';
import type { Progress } from '../../worker/api';
import type { Checkpoint } from '../../worker/perception/weights';
import type { OperationContext, OperationSettings } from '../operation';
import { cocoClass } from './coco';
import type { Detector } from './detector';
import { Box } from './record';

/** What the network saw in one frame, of every class, so that no later name needs the network again. */
const Sighting = z.object({
  device: z.string(),
  boxes: z.array(z.object({ label: z.int(), score: z.number(), box: Box })),
});
type Sighting = z.infer<typeof Sighting>;

const FinishedImage = Sighting.extend({ image: z.int() });

const options = ({ device = 'auto', precision = 'int8' }: OperationSettings) => ({ device, precision });

/** So that the first search starts at once. */
export const preloadDetr = (
  checkpoint: Checkpoint,
  settings: OperationSettings,
  { worker, modelFolder, signal }: Pick<OperationContext, 'worker' | 'modelFolder' | 'signal'>,
) => worker.call('perception.preloadDetr', { checkpoint, modelFolder, ...options(settings) }, { signal });

export function detr(checkpoint: Checkpoint): Detector {
  const version = (settings: OperationSettings) => ({ code: 2, weights: checkpoint.files, ...options(settings) });
  return {
    name: 'detr',
    defaultThreshold: 0.8,
    firstBatch: 1,
    version,
    refusal: (object) =>
      cocoClass(object) === undefined
        ? "DETR knows only COCO's 80 classes. Use the auto or owlv2 detector for other names."
        : undefined,

    async search({ objects, frames, threshold, onFrame }, { settings, store, worker, modelFolder, signal, report }) {
      const key = ({ digest }: Frame) => [version(settings), digest];
      const finish = (frame: Frame, { boxes, device }: Sighting) => {
        const finds = objects.flatMap((object) => {
          const wanted = cocoClass(object);
          return boxes
            .filter(({ label, score }) => label === wanted && score >= threshold)
            .map(({ box, score }) => ({ object, box, score }));
        });
        onFrame(frame, finds, device);
      };

      const unseen: Frame[] = [];
      for (const frame of frames) {
        const sighting = await store.cached('detr', key(frame), Sighting);
        if (sighting) finish(frame, sighting);
        else unseen.push(frame);
      }
      if (unseen.length === 0) return {};

      // Each frame is kept as it comes, so that a cancelled search goes on where it stopped.
      const onProgress = (progress: Progress) => {
        if (progress.partial === undefined) {
          report(progress);
          return;
        }
        const { image, ...sighting } = FinishedImage.parse(progress.partial);
        const frame = unseen[image];
        if (!frame) return;
        store.cache('detr', key(frame), sighting);
        finish(frame, sighting);
      };
      const images = unseen.map(({ digest }) => store.blobPath(digest));
      const input = { checkpoint, modelFolder, images, ...options(settings) };
      const { setback } = await worker.call('perception.detr', input, { signal, report: onProgress });
      return { setback };
    },
  };
}
