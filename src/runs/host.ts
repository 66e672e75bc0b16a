import { existsSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { inputError } from '../errors';
import type { Header } from '../graph/entries';
import type { History } from '../graph/history';
import type { ModelDirectory } from '../models/directory';
import type { Traffic } from '../models/traffic';
import type { ToolServer } from '../operations/remote/server';
import { ownerMark, ownStoreOf, Store } from '../storage/store';
import type { Worker } from '../worker/client';

const HOME = '.retac';

/** What an interface (the command line, the editor) lends to runs. */
export interface Host {
  /** The workspace or the current folder: `.retac` is in it. */
  folder: string;
  worker: Worker;
  models: ModelDirectory;
  /** Instead of `.retac/prompts`. */
  promptFolder?: string | undefined;
  /** Detector weights, instead of the shared cache. */
  modelFolder?: string | undefined;
  /** The user's own tools. */
  tools?: ToolServer | undefined;
  /** Set while an evaluation runs. */
  traffic?: Traffic | undefined;
}

/** A run file, and what has been read of it. */
export interface LoadedRun {
  file: string;
  history: History;
}

export const storeOf = (host: Pick<Host, 'folder'>) => new Store(join(host.folder, HOME));
export const runFolderOf = (host: Host) => join(host.folder, HOME, 'runs');
export const promptFolderOf = (host: Host) => host.promptFolder ?? join(host.folder, HOME, 'prompts');

/** The store with a run's frames: its own, the host's, or one above it. Failing all, they are rebuilt in the host's. */
export function storeFor(host: Host, file: string, { created, sampling }: Header) {
  if (existsSync(ownerMark(file, { created }))) return ownStoreOf(resolve(file));
  const stores = [storeOf(host)];
  for (let folder = dirname(resolve(file)); folder !== dirname(folder); folder = dirname(folder)) {
    stores.push(new Store(basename(folder) === HOME ? folder : join(folder, HOME)));
  }
  return stores.find((store) => sampling.frames.every(({ digest }) => store.hasBlob(digest))) ?? storeOf(host);
}

/** Media is named relative to the run, so that a folder can be moved or shared whole. */
export const recordedPath = (file: string, media: string) =>
  relative(dirname(resolve(file)), resolve(media))
    .split(sep)
    .join('/');

export function mediaOf(file: string, { media }: Header) {
  const paths = media.map((path) => resolve(dirname(file), path));
  // On Windows, merely opening a network path signs in to the machine that it names.
  const foreign = paths.find((path) => path.startsWith('\\\\') && parse(path).root !== parse(resolve(file)).root);
  if (foreign)
    throw inputError(
      `This run's media is on a network share (${foreign}).`,
      'Open it where its frames are stored, or keep it on that share.',
    );
  return paths;
}
