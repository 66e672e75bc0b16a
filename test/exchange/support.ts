import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll } from 'vitest';
import { Labels } from '../../src/annotation/labels';
import { exportRun } from '../../src/exchange/export';
import { importFile } from '../../src/exchange/import';
import { findBranch } from '../../src/graph/lookup';
import { ModelDirectory } from '../../src/models/directory';
import { detailOf } from '../../src/runs/detail';
import { viewOf } from '../../src/runs/view';
import { readRun } from '../../src/storage/run-reader';
import { Worker } from '../../src/worker/client';
import { ROOT, scratch, WORKER_SCRIPT } from '../support/environment';

const worker = new Worker(WORKER_SCRIPT);
afterAll(() => worker.stop());

export const ADA = { annotator: 'ada', madeBy: 'person' };
export const FIRST_ERROR = { verdict: 'first-error', stage: 'perception', category: null, note: 'Misread.' };

export const png = (background) =>
  sharp({ create: { width: 24, height: 16, channels: 3, background } })
    .png()
    .toBuffer();

export function opened(file) {
  const history = readRun(file);
  const branch = findBranch(history);
  const view = viewOf(history);
  return {
    file,
    history,
    branch,
    view,
    node: (id) => view.nodes.findLast((node) => node.id === id),
    call: (id) => detailOf(history, branch, id).calls[0],
  };
}

export const exported = async (host, file, format, name) =>
  exportRun(host, file, { format, out: join(scratch(), name), dist: join(ROOT, 'dist') });

/** An empty workspace, with no video and no model. */
export function elsewhere() {
  const folder = scratch();
  const models = new ModelDirectory({ environment: {}, remedies: { address: '', key: '' } });
  const host = { folder, worker, models };
  const takeFile = async (source) =>
    (await importFile(host, source, join(folder, 'in'))).map(({ file, notes }) => ({ ...opened(file), notes }));
  return {
    host,
    labels: new Labels(host),
    files: () => readdirSync(folder, { recursive: true }).sort(),
    takeFile,
    /** Imports these bytes, or this JSON. */
    take(content, name = 'given') {
      const source = join(scratch(), name);
      writeFileSync(
        source,
        typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
      );
      return takeFile(source);
    },
  };
}
