// The requests that need the agents. They load on first use, so that a run is on screen before them.
import { withEdits } from '../../graph/edits';
import { findBranch, findVisit } from '../../graph/lookup';
import type { Draft, Inspection } from '../../protocol';
import { editingOf, type OpenRun } from '../../runs/editing';
import type { Host } from '../../runs/host';
import { previewChange } from '../../runs/preview';
import { boxesIn, inspectionOf } from '../../snapshot';
import { jsonSchemaOf } from '../../validation';

export { pointsOf } from '../../runs/points';
export { recompute } from '../../runs/recompute';

export function inspect(host: Host, run: OpenRun, branchId: string, node: string): Inspection {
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

export async function preview(host: Host, run: OpenRun, change: Draft & { branch: string }) {
  const forecast = await previewChange(host, run, change);
  const nodes = [...findBranch(run.history, change.branch).visits.values()].map((visit) => {
    const own = change.edits.filter(({ node }) => node === visit.ref);
    return own.length > 0 ? { ...visit, value: withEdits(visit.value, own) } : visit;
  });
  return {
    ...forecast,
    boxes: nodes.filter(({ kind }) => kind === 'record').flatMap(({ ref, value }) => boxesIn(value, ref)),
  };
}
