import { PlainOptions } from '../agents/options';
import { DETR } from '../operations/detection/checkpoints';
import { preloadDetr } from '../operations/detection/detr';
import { loadFrames } from './frames';
import { storeOf, type Host } from './host';
import { DEFAULT_FRAMES, type Asking } from './start';

/**
 * Does what any question about this media will need, before the question is known: samples the frames and loads DETR.
 * It downloads nothing and never fails, since the run meets the same faults and reports them.
 */
export async function prepareRun(
  host: Host,
  { media, frames = DEFAULT_FRAMES, options = {} }: Pick<Asking, 'media' | 'frames' | 'options'>,
  signal: AbortSignal,
) {
  const context = { ...host, store: storeOf(host), signal };
  const { data: settings } = PlainOptions.safeParse(options);
  const usesDetr = settings?.detector === 'auto' || settings?.detector === 'detr';
  await Promise.allSettled([loadFrames(media, frames, context), usesDetr && preloadDetr(DETR, settings, context)]);
}
