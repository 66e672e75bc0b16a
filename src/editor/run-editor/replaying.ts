// The requests that need the agents. They load on first use, so that a run is on screen before them.
import { findBranch, findVisit } from '../../graph/lookup';
import type { Inspection } from '../../protocol';
import { editingOf } from '../../runs/editing';
import type { Host, LoadedRun } from '../../runs/host';
import { inspectionOf } from '../../snapshot';
import { jsonSchemaOf } from '../../validation';

export { pointsOf } from '../../runs/points';
export { previewChange } from '../../runs/preview';
export { recompute } from '../../runs/recompute';
export { rehearse } from '../../runs/rehearse';

export function inspect(host: Host, run: LoadedRun, branchId: string, node: string): Inspection {
  const branch = findBranch(run.history, branchId);
  const inspection = inspectionOf(run.history, branch, node);
  try {
    const editing = editingOf(host, run, branch, findVisit(branch, node));
    return { ...inspection, schema: editing && jsonSchemaOf(editing.schema) };
  } catch {
    // A run by an agent that this release lacks can still be read.
    return inspection;
  }
}
