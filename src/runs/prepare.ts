import { PlainOptions } from '../agents/options';
import { DETR } from '../operations/detection/checkpoints';
import { preloadDetr } from '../operations/detection/detr';
import type { OperationSettings } from '../operations/operation';
import { DEFAULT_FRAMES, loadFrames } from './frames';
import { storeOf, type Host } from './host';
import type { Asking } from './start';

/** Loads DETR if these settings use it and that needs no download, and says whether it did. */
export async function readyDetr(host: Host, settings: OperationSettings, signal: AbortSignal | undefined) {
  if (settings.detector !== 'auto' && settings.detector !== 'detr') return false;
  return (await preloadDetr(DETR, settings, { ...host, signal })).output === true;
}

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
  await Promise.allSettled([loadFrames(media, frames, context), settings && readyDetr(host, settings, signal)]);
}
