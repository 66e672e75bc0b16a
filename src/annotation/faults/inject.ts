// Plants one wrong reply in a copy of a run that was right, and sees what the verifier and blame make of it.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { Task } from '../../agents/task';
import { idOf, type Branch, type History, type Visit } from '../../graph/history';
import { findBranch } from '../../graph/lookup';
import { groupBy } from '../../lists';
import type { RunHooks } from '../../runs/execute';
import { mediaOf, recordedPath, type Host } from '../../runs/host';
import { viewOf } from '../../runs/view';
import { copyRun, RunWriter } from '../../storage/run-writer';
import { answerKey, type Keyed } from '../blame/answer-key';
import { blame, DEFAULT_MAX_CALLS, type Blaming } from '../blame/blame';
import { Laboratory } from '../blame/laboratory';
import { callsIn, redrawing, standIn } from '../blame/suspects';
import { defaultStage, readTaxonomy } from '../taxonomy';
import { corruptionsOf } from './corruptions';

/** A run that went wrong once may have done so by the model's own error, and then the fault is not its cause. */
const CONFIRMATIONS = 2;

export interface RightRun extends Keyed {
  file: string;
  history: History;
  branch: Branch;
}

export interface Fault {
  call: Visit;
  reply: unknown;
}

/** A node as scores compare it. */
export interface Place {
  ref: string;
  id: string;
  stage: string;
}

export type Injection = { agent: string; fault: Place; calls: number } & (
  | { outcome: 'mended' | 'harmless' }
  | { outcome: 'failure'; file: string; blamed: Place | undefined; verifier: Place | undefined; blameCalls: number }
);

/** The faults that could be planted in a run, by the role that would commit them. */
export function faultsFor({ history, branch }: RightRun) {
  const task = new Task(history.header);
  const faults = callsIn(branch)
    .flat()
    .flatMap((call) => corruptionsOf(call.value, task).map((reply): Fault => ({ call, reply })));
  return [...groupBy(faults, ({ call }) => call.effect?.name).values()];
}

/** The copy is kept, as `copy`, only if the fault breaks the answer. */
export async function inject(
  host: Host,
  run: RightRun,
  fault: Fault,
  copy: string,
  { maxCalls }: Blaming,
  hooks: RunHooks,
): Promise<Injection> {
  const { header } = run.history;
  const media = mediaOf(run.file, header).map((path) => recordedPath(copy, path));
  copyRun(run.file, copy, { ...header, id: randomUUID(), media });
  const { faulty, isBroken, calls, history } = await plant(host, run, fault, copy, hooks).catch((error: unknown) => {
    rmSync(copy);
    throw error;
  });

  const taxonomy = readTaxonomy(host);
  const placeOf = (node: Visit) => {
    const named = standIn(faulty, node);
    return { ref: named.ref, id: idOf(named.ref), stage: defaultStage(taxonomy, named, faulty) ?? named.stage };
  };
  const common = { agent: header.agent, fault: placeOf(faulty.visits.get(fault.call.ref) ?? fault.call), calls };
  if (!isBroken) {
    rmSync(copy);
    const recovered = (faulty.result?.recoveries ?? 0) > (run.branch.result?.recoveries ?? 0);
    return { ...common, outcome: recovered && fault.call.kind !== 'verdict' ? 'mended' : 'harmless' };
  }
  const alarm = faulty.visits.get(viewOf(history, faulty.id).firstFailure ?? '');
  const accused = faulty.visits.get(alarm?.about ?? '');
  const { truth, wrongBelow } = run;
  const { cause, calls: blameCalls } = await blame(
    host,
    copy,
    { truth, wrongBelow, maxCalls, branch: faulty.id },
    { signal: hooks.signal },
  );
  return {
    ...common,
    outcome: 'failure',
    file: copy,
    blamed: cause && placeOf(cause),
    verifier: accused && placeOf(accused),
    blameCalls,
  };
}

async function plant(host: Host, run: RightRun, { call, reply }: Fault, copy: string, { signal }: RunHooks) {
  const writer = new RunWriter(copy);
  try {
    const { history } = writer;
    const isRight = answerKey(history.header, run);
    const lab = new Laboratory(host, writer, DEFAULT_MAX_CALLS, signal);
    const { id } = await lab.run({ branch: run.branch.id, retakes: [{ node: call.ref, planted: reply }] });
    const faulty = findBranch(history, id);
    const again = () => lab.repeat(redrawing(faulty, [faulty.visits.get(call.ref) ?? call]).after, CONFIRMATIONS);
    const isBroken = !isRight(faulty) && !(await again()).some(isRight);
    return { faulty, isBroken, calls: lab.calls, history };
  } finally {
    writer.close();
  }
}
