import { findBranch, findVisit } from '../graph/lookup';
import { unique } from '../lists';
import { detailOf } from '../runs/detail';
import { viewOf } from '../runs/view';
import { describeCost } from '../runs/wording';
import { isLocked } from '../storage/lock';
import { readRun } from '../storage/run-reader';
import type { ShowFlags } from './flags';
import { runJson, runLines } from './run-report';
import { print, printable, printJson } from './terminal';

export function show(file: string, { node, branch: branchId, json }: ShowFlags) {
  const history = readRun(file);
  const view = viewOf(history, branchId, isLocked(file));
  if (node === undefined) return json ? printJson(runJson(file, view)) : print(runLines(file, view));

  const branch = findBranch(history, branchId);
  const { id, ref, round, value = null, reads, summary, error } = findVisit(branch, node);
  const { why, calls } = detailOf(history, branch, ref);
  const dependsOn = unique(reads.map((read) => branch.visits.get(read)?.id ?? read));
  const state = view.nodes.find((one) => one.ref === ref)?.state;
  const verdicts = view.checks.find((check) => check.ref === ref)?.verdicts;
  if (json)
    return printJson({ id, round, state, value, error, dependsOn, why: why.map(({ text }) => text), verdicts, calls });
  print(
    [
      `${ref} (${state ?? ''}): ${error ?? summary}`,
      JSON.stringify(value, null, 2),
      ...(reads.length > 0 ? [`Reads  ${reads.join(', ')}`] : []),
      ...why.map(({ text }) => `Why    ${text}`),
      ...calls.map(({ name, paid, cost, ms }) => `Call   ${name}: ${paid ? describeCost(cost) : `${ms ?? 0} ms`}`),
      ...calls.flatMap(({ tries }) => tries.flatMap((one) => (one.error ? `Try    ${one.outcome}: ${one.error}` : []))),
    ].map(printable),
  );
}
