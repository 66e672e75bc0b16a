import type { Checkpoint } from '../../worker/perception/weights';
import { Absent, storedFrames, type Source } from './source';

/** For this long after a download failed, `auto` does not wait for the hub again. */
const PATIENCE_MS = 60_000;

export function network(cameras: Checkpoint, scaling: Checkpoint): Source {
  let failed: { at: number; modelFolder: string | undefined; setback: string } | undefined;
  return {
    name: 'network',
    prepare(context) {
      const { worker, modelFolder } = context;
      const { device = 'auto', geometry = 'auto' } = context.settings;
      async function survey() {
        if (geometry === 'auto' && failed && failed.modelFolder === modelFolder && Date.now() - failed.at < PATIENCE_MS)
          throw new Absent(failed.setback);
        const job = { frames: storedFrames(context), cameras, scaling, modelFolder, device };
        const { output, setback = '' } = await worker.call('reconstruction.fromNetworks', job, context);
        if (output) return output;
        failed = { at: Date.now(), modelFolder, setback };
        throw new Absent(setback);
      }
      return Promise.resolve({ version: { cameras, scaling, device }, survey });
    },
  };
}
