// The requests that need the agents. They load on first use, so that a run is on screen before them.
import { withEdits } from '../../graph/edits';
import { findBranch, findVisit } from '../../graph/lookup';
import { PromptRequest } from '../../models/model';
import type { Draft, Inspection } from '../../protocol';
import { detailOf } from '../../runs/detail';
import { editingOf, type OpenRun } from '../../runs/editing';
import type { Host } from '../../runs/host';
import { previewChange } from '../../runs/preview';
import { jsonSchemaOf } from '../../validation';
import { boxesOf } from './boxes';

export { recompute } from '../../runs/recompute';

export function inspect(host: Host, run: OpenRun, branchId: string, node: string): Inspection {
  const branch = findBranch(run.history, branchId);
  const detail = detailOf(run.history, branch, node);
  const calls = detail.calls.map((call) => ({ ...call, prompt: PromptRequest.safeParse(call.request).data }));
  try {
    const editing = editingOf(host, run, branch, findVisit(branch, node));
    return { ...detail, calls, schema: editing && jsonSchemaOf(editing.schema) };
  } catch {
    // A run by an agent that this release lacks can still be read.
    return { ...detail, calls, schema: undefined };
  }
}

export async function preview(host: Host, run: OpenRun, change: Draft & { branch: string }) {
  const forecast = await previewChange(host, run, change);
  const nodes = [...findBranch(run.history, change.branch).visits.values()].map((visit) => {
    const own = change.edits.filter(({ node }) => node === visit.ref);
    return own.length > 0 ? { ...visit, value: withEdits(visit.value, own) } : visit;
  });
  return { ...forecast, boxes: boxesOf(nodes) };
}
