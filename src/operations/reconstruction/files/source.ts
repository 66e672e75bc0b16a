import { stat } from 'node:fs/promises';
import { sep } from 'node:path';
import { RetacError } from '../../../errors';
import { Digest, type Frame } from '../../../frame';
import { digestOf } from '../../../graph/digest';
import { sha256Of } from '../../../storage/files';
import { unchangedMedia } from '../../../storage/media';
import type { Store } from '../../../storage/store';
import { Absent, Unavailable, type Source } from '../source';
import { capturesOf } from './find';
import { LAYOUTS } from './layouts';

/** Files are read again only after one of them has changed. */
async function contentOf(files: string[], store: Store) {
  const stats = await Promise.all(files.map((file) => stat(file).catch(() => undefined)));
  const key = stats.map((status, i) => (status ? [files[i], status.size, status.mtimeMs, status.ctimeMs] : null));
  const known = await store.cached('geometry-files', key, Digest);
  if (known) return known;
  const digests = [];
  // Reading a pipe or a device might never end.
  for (const [i, file] of files.entries())
    digests.push(stats[i]?.isFile() ? await sha256Of(file).catch(() => null) : null);
  const digest = digestOf(digests);
  store.cache('geometry-files', key, digest);
  return digest;
}

/** The depth and poses that came with the frames, with a digest of all that they say. It holds no path. */
export async function findGeometryFiles(paths: () => string[], frames: readonly Frame[], store: Store) {
  const captures = await capturesOf(paths, frames).catch(() => []);
  for (const layout of LAYOUTS) {
    for (const capture of captures) {
      const found = layout(capture);
      if (!found) continue;
      const { root, members, total } = capture;
      const places = members.map(({ frame, stem, index }) => [frame, stem, index]);
      return { ...found, root, digest: digestOf([places, total, await contentOf(found.files, store)]) };
    }
  }
  return undefined;
}

const NONE = 'No depth or poses came with the frames (see "Files" in docs/geometry.md).';
const GONE = 'The depth and pose files have moved or changed since this run began. Put them back, or rerun.';

export const files: Source = {
  name: 'files',
  async prepare(context) {
    const { media, frames, settings, store } = context;
    const find = () => findGeometryFiles(media.paths, frames, store);
    // What the run recorded finds the result in the cache even if the files have gone.
    const version = settings.geometryFiles ?? (await find())?.digest;
    if (version === undefined) throw new Absent(NONE);
    return {
      version,
      async survey() {
        const found = await find();
        if (found?.digest !== version || !(await unchangedMedia(media.paths(), media.fingerprint)))
          throw new Unavailable(GONE);
        try {
          return await found.read(context);
        } catch (error) {
          const isTheFiles = error instanceof RetacError && error.kind === 'input';
          throw isTheFiles ? new Unavailable(error.message.replaceAll(found.root + sep, '')) : error;
        }
      },
    };
  },
};
