import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { loadFrames } from '../runs/frames';
import { storeOf } from '../runs/host';
import { writeWhole } from '../storage/files';
import type { FramesFlags } from './flags';
import { withHost } from './host';
import { print, printJson, warn } from './terminal';

export async function frames(media: string[], flags: FramesFlags) {
  const written = await withHost(flags, async (host, { signal, onProgress }) => {
    const store = storeOf(host);
    const sampling = await loadFrames(media, flags.frames, { store, worker: host.worker, signal, report: onProgress });
    sampling.warnings.forEach(warn);
    return sampling.frames.map(({ id, sourceIndex, time, width, height, digest }) => {
      // The digest in the name means that a file of the user's, or another video's frame, is never overwritten.
      const file = resolve(flags.out, `frame-${String(id).padStart(4, '0')}-${digest.slice(0, 8)}.jpg`);
      writeWhole(file, readFileSync(store.blobPath(digest)), { flush: false });
      return { id, sourceIndex, time, file, width, height };
    });
  });
  if (flags.json) printJson({ frames: written });
  else
    print(
      written.map(
        ({ file, sourceIndex, time }) =>
          `${file}  source frame ${sourceIndex}${time === null ? '' : `, ${time.toFixed(3)} s`}`,
      ),
    );
}
