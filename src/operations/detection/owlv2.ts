import * as z from 'zod';
import type { Progress } from '../../worker/api';
import type { Checkpoint } from '../../worker/perception/weights';
import { plainName } from './coco';
import type { Detector } from './detector';
import { Box } from './record';

const FinishedImage = z.object({
  image: z.int(),
  device: z.string(),
  finds: z.array(z.object({ object: z.string(), score: z.number(), box: Box })),
});

/** The form of caption that OWLv2's publisher queries it with. */
function caption(object: string) {
  const name = plainName(object);
  return `a photo of ${/^[aeiou]/.test(name) ? 'an' : 'a'} ${name}`;
}

const TOO_LONG = 'The name is too long for OWLv2, which reads about eight words. Shorten it.';

export const owlv2 = (checkpoint: Checkpoint): Detector => ({
  name: 'owlv2',
  defaultThreshold: 0.2,
  version: ({ device = 'auto' }) => ({ code: 1, weights: checkpoint.files, device }),

  async search({ objects, frames, threshold, onFrame }, { settings, store, worker, modelFolder, signal, report }) {
    const onProgress = (progress: Progress) => {
      if (progress.partial === undefined) {
        report(progress);
        return;
      }
      const { image, device, finds } = FinishedImage.parse(progress.partial);
      const frame = frames[image];
      if (frame) onFrame(frame, finds, device);
    };
    const queries = objects.map((object) => ({ object, phrase: caption(object) }));
    const device = settings.device ?? 'auto';
    const input = { checkpoint, modelFolder, storeRoot: store.root, frames, queries, threshold, device };
    const { output, setback } = await worker.call('perception.owlv2', input, { signal, report: onProgress });
    return { setback, refused: output?.tooLong.map((object) => ({ object, reason: TOO_LONG })) };
  },
});
