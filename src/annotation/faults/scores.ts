import { share, whole, type Table } from '../../evaluation/reports/table';
import { groupBy, sum } from '../../lists';
import { count } from '../../text';
import type { Injection, Place } from './inject';

type Failure = Extract<Injection, { outcome: 'failure' }>;
type Namer = (failure: Failure) => Partial<Place> | undefined;

const failuresIn = (injections: readonly Injection[]) => injections.filter((one) => one.outcome === 'failure');

function tally(failures: readonly Failure[], name: Namer) {
  const those = (holds: (named: Partial<Place> | undefined, fault: Place) => boolean) =>
    failures.filter((failure) => holds(name(failure), failure.fault)).length;
  const exact = those((named, { ref, id }) => (named?.ref === undefined ? named?.id === id : named.ref === ref));
  const none = those((named) => !named);
  return {
    exact,
    stage: those((named, { stage }) => named?.stage === stage),
    wrong: failures.length - exact - none,
    none,
  };
}

/** How often blame and two baselines name the node that held the fault. */
export function scoreInjections(injections: readonly Injection[]) {
  const failures = failuresIn(injections);
  // For each agent, and with hindsight, which flatters the baseline.
  const commonest: Namer = ({ agent }) => {
    const own = failures.filter((failure) => failure.agent === agent);
    const [[most] = []] = [...groupBy(own, ({ fault }) => fault.id).values()].sort((a, b) => b.length - a.length);
    return most && { id: most.fault.id, stage: most.fault.stage };
  };
  return {
    injected: injections.length,
    failures: failures.length,
    blame: tally(failures, ({ blamed }) => blamed),
    commonest: tally(failures, commonest),
    verifier: tally(failures, ({ verifier }) => verifier),
    calls: {
      blame: sum(failures.map(({ blameCalls }) => blameCalls)),
      injecting: sum(injections.map(({ calls }) => calls)),
    },
  };
}

export function injectionTables(injections: readonly Injection[], madeBy: string): Table[] {
  const { failures, calls, ...scores } = scoreInjections(injections);
  const sources = [`The faults are synthetic. Replies by: ${madeBy}.`];
  const method = (name: string, { exact, stage, wrong, none }: typeof scores.blame, spent: number) => [
    name,
    ...[exact, stage, wrong, none].map((part) => share(part, failures)),
    failures > 0 ? whole(spent / failures) : null,
  ];
  const byPlace = [...groupBy(injections, ({ agent, fault }) => `${agent}: ${fault.stage}`)].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  return [
    {
      name: 'localization',
      title: `Finding the fault in ${count(failures, 'failure')}`,
      columns: ['Method', 'Exact node %', 'Right stage %', 'Wrong node %', 'None named %', 'Calls each'],
      rows: [
        method('Blame', scores.blame, calls.blame),
        method('The commonest node', scores.commonest, 0),
        method("The verifier's first complaint", scores.verifier, 0),
      ],
      notes: [`Injecting took another ${count(calls.injecting, 'call')}.`],
      sources,
    },
    {
      name: 'stages',
      title: 'Injected faults by stage',
      columns: ['Stage', 'Injected', 'Mended by recovery', 'Harmless', 'Failures', 'Blamed exactly'],
      rows: byPlace.map(([place, own]) => [
        place,
        whole(own.length),
        ...['mended', 'harmless', 'failure'].map((kind) => whole(own.filter(({ outcome }) => outcome === kind).length)),
        whole(tally(failuresIn(own), ({ blamed }) => blamed).exact),
      ]),
      notes: ['A failure is a fault that broke the answer in three runs out of three.'],
      sources,
    },
  ];
}
