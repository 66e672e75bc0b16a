// The whole scene, from the first source that is to be had, once.
import * as z from 'zod';
import { CLOUD_EXTENSION } from '../../geometry/cloud';
import type { OperationContext, OperationResult } from '../operation';
import { inTurn } from '../turns';
import { CODE_VERSION } from './operation';
import { ReconstructionRecord } from './record';
import { Absent, Unavailable, type Source } from './source';
import { BARE, settle, withoutScaleOrGravity } from './world';

const KIND = 'reconstruction';

const Outcome = z.union([ReconstructionRecord, z.strictObject({ error: z.string() })]);
type Outcome = z.infer<typeof Outcome>;

async function once(key: unknown, { store, signal }: OperationContext, make: () => Promise<Outcome>) {
  return inTurn(store.cachePath(KIND, key), signal, async () => {
    const known = await store.cached(KIND, key, Outcome);
    if (known && ('error' in known || store.hasBlob(known.cloud, CLOUD_EXTENSION))) return known;
    const made = await make();
    store.cache(KIND, key, made);
    return made;
  });
}

async function reconstructWith(source: Source, context: OperationContext) {
  const { version, survey } = await source.prepare(context);
  const key = [CODE_VERSION, source.name, version, context.frames.map(({ digest }) => digest)];
  const whole = await once(key, context, async () => settle(await survey(), source.name, version, context));
  if ('error' in whole || context.settings.preset !== 'paper') return whole;
  return once([BARE, whole], context, () => withoutScaleOrGravity(whole, context.store));
}

/** The record for all the frames, from the first of these sources that is to be had. */
export async function reconstruct(
  sources: readonly Source[],
  context: OperationContext,
): Promise<OperationResult<Outcome>> {
  const reasons = [];
  for (const source of sources) {
    try {
      const record = await reconstructWith(source, context);
      // One of the sources that were not to be had might yet do better.
      if (!('error' in record) || reasons.length === 0) return { record };
      reasons.push(record.error);
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      reasons.push(error.message);
      if (!(error instanceof Absent)) break;
    }
  }
  const setback = reasons.join(' ');
  return { record: { error: setback }, setback };
}
