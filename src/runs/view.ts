// A branch as every interface shows it. It is folded from the journal alone: no controller runs.
import type { Frame } from '../frame';
import { costOf, type Cost } from '../graph/cost';
import { staleEdits } from '../graph/edits';
import type { Edit, Result, Truth } from '../graph/entries';
import { isFinished, type Branch, type History, type Visit } from '../graph/history';
import { findBranch, ordinaryBranches } from '../graph/lookup';
import { CheckValue, worstResult, type Judgement, type Proposal } from '../graph/verdict';
import { unique } from '../lists';

/** `stopped`: it was running when the run was killed or cancelled. `recomputed`: it ran, and had a value before. */
export type NodeState = 'running' | 'stopped' | 'failed' | 'edited' | 'ran' | 'recomputed' | 'reused';

export interface NodeView extends Omit<Visit, 'type' | 'branch' | 'outcome'> {
  state: NodeState;
  /** A later round put another node in its place, or dropped it. */
  replaced: boolean;
}

export interface VerdictView extends Judgement {
  ref: string;
  /** The ref of the node that it judges. */
  about: string | undefined;
  origin: 'fresh' | 'cached' | 'recheck' | 'audit' | 'edited';
}

export interface CheckView {
  ref: string;
  round: number;
  stage: string;
  result: Judgement['result'];
  verdicts: VerdictView[];
  proposal: Proposal | null;
  /** The ref of the recovery that followed from it. */
  recovery: string | undefined;
}

export interface BranchView extends Pick<Branch, 'id' | 'parent' | 'label' | 'created' | 'madeBy' | 'result'> {
  /** Its result's, or for a branch without one, whether a process is still at work on it. */
  status: Result['status'] | 'RUNNING' | 'STOPPED' | 'IMPORTED';
}

export interface RunView {
  agent: string;
  question: string;
  choices: string[];
  /** Of an evaluation's run. */
  truth: Truth | undefined;
  stages: string[];
  frames: Frame[];
  /** About the media, and about what the surroundings withheld. */
  warnings: string[];
  /** Oldest first, without experiments. */
  branches: BranchView[];
  branch: BranchView;
  options: Branch['options'];
  edits: (Edit & { stale: boolean })[];
  cost: { total: Cost; new: Cost };
  /** In the order that they began, so each comes after all that it reads. */
  nodes: NodeView[];
  checks: CheckView[];
  /** The ref of the first verdict that did not pass, or else of a node that failed. */
  firstFailure: string | undefined;
}

/** `live`: a process holds the file's lock. */
export function viewOf(history: History, branchId?: string, live = false): RunView {
  const { agent, question, choices, truth, stages, sampling, imported } = history.header;
  const branch = findBranch(history, branchId);
  const branchView = ({ id, parent, label, created, madeBy, result }: Branch): BranchView => {
    const status = result?.status ?? (live && id === history.lastWritten ? 'RUNNING' : 'STOPPED');
    return { id, parent, label, created, madeBy, result, status: imported === undefined ? status : 'IMPORTED' };
  };
  const nodes = nodesOf(history, branch, branchView(branch).status === 'RUNNING');
  const checks = checksOf(branch);
  const stale = staleEdits(branch);
  const setbacks = nodes.flatMap(
    ({ effect, key }) => (effect && !history.results.has(key) && history.calls.get(effect.call)?.setback) || [],
  );
  return {
    agent,
    question,
    choices,
    truth,
    stages,
    frames: sampling.frames,
    warnings: unique([...sampling.warnings, ...setbacks]),
    branches: ordinaryBranches(history).map(branchView),
    branch: branchView(branch),
    options: branch.options,
    edits: branch.edits.map((edit) => ({ ...edit, stale: stale.includes(edit) })),
    cost: costOf(history, branch),
    nodes,
    checks,
    firstFailure:
      checks.flatMap(({ verdicts }) => verdicts).find(({ result }) => result !== 'PASS')?.ref ??
      nodes.find(({ state }) => state === 'failed')?.ref,
  };
}

function nodesOf(history: History, branch: Branch, running: boolean): NodeView[] {
  const visits = [...branch.visits.values()];
  const lastRound = Math.max(0, ...visits.flatMap(({ rounds }) => rounds));
  const newest = new Map(visits.map((visit) => [visit.id, visit]));
  const hadValue = new Set(
    [...(history.branches.get(branch.parent ?? '')?.visits.values() ?? [])]
      .filter(({ value }) => value !== undefined)
      .map(({ id }) => id),
  );
  const ended = isFinished(branch);
  // Native evidence is retired by not being kept in the next round; a recovery is an event, which nothing replaces.
  const isReplaced = (visit: Visit) =>
    visit.kind !== 'recovery' &&
    (newest.get(visit.id) !== visit || (ended && !visit.lasting && !visit.rounds.includes(lastRound)));
  return visits.map((visit) => {
    const { outcome, edited, id } = visit;
    const again = hadValue.has(id) && visit.kind !== 'recovery';
    hadValue.add(id);
    const unfinished = outcome === 'running' && !running ? 'stopped' : outcome;
    return {
      ...visit,
      state: edited ? 'edited' : outcome === 'ran' && again ? 'recomputed' : unfinished,
      replaced: isReplaced(visit),
    };
  });
}

function checksOf({ visits }: Branch): CheckView[] {
  const all = [...visits.values()];
  return all.flatMap((visit) => {
    const check = visit.kind === 'check' ? CheckValue.safeParse(visit.value).data : undefined;
    if (!check) return [];
    const verdicts = check.criteria.map(({ by, ...judgement }, index): VerdictView => {
      const node = visits.get(visit.reads[index] ?? '') ?? visit;
      const isCached = node.round < visit.round || node.outcome === 'reused';
      const asked = visit.id.endsWith('/recheck') ? 'recheck' : isCached ? 'cached' : 'fresh';
      return {
        ...judgement,
        ref: node.ref,
        about: node.about,
        origin: node.edited ? 'edited' : by === 'audit' ? 'audit' : asked,
      };
    });
    const recovery = all.find(({ kind, reads }) => kind === 'recovery' && reads.includes(visit.ref))?.ref;
    return {
      ref: visit.ref,
      round: visit.round,
      stage: check.stage,
      result: worstResult(verdicts),
      verdicts,
      proposal: check.proposal,
      recovery,
    };
  });
}
