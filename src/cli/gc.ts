import { resolve } from 'node:path';
import { storeOf } from '../runs/host';
import { findGarbage, removeAll } from '../storage/garbage';
import { count } from '../text';
import { print, printJson } from './terminal';

export interface GcFlags {
  json?: boolean;
  dryRun?: boolean;
}

export async function gc(places: string[], { json, dryRun }: GcFlags) {
  const folder = process.cwd();
  const { files, ...found } = await findGarbage(storeOf({ folder }), [
    folder,
    ...places.map((place) => resolve(place)),
  ]);
  if (!dryRun) removeAll(files);
  if (json) return printJson({ files: files.length, ...found });
  const freed = `${(found.bytes / 1e6).toFixed(1)} MB in ${count(files.length, 'file')}`;
  print([
    `${dryRun ? 'Would free' : 'Freed'} ${freed}, and ${dryRun ? 'keep' : 'kept'} ${count(found.keptBlobs, 'blob')} for ${count(found.runs, 'run')}.`,
  ]);
}
