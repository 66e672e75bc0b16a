// What the methods spent, how they ended, and what their recoveries did.
import { groupBy } from '../../lists';
import { mean } from '../benchmarks/averages';
import type { Outcome } from '../format';
import { isWrong } from '../scoring';
import { isVerified, type Method } from './methods';
import { share, whole, type Cell, type Table } from './table';

export const wrongNote = (wrongBelow: number) =>
  `A number is wrong when its mean relative accuracy is under ${wrongBelow}.`;

export const meanCalls = (outcomes: readonly Outcome[]) => mean(outcomes.map(({ cost }) => cost.calls));
export const hasFailed = ({ status }: Outcome) => status === 'FAILED';

export function costTable(methods: readonly Method[]): Table {
  const isPriced = ({ outcomes }: Method) => outcomes.some(({ cost }) => cost.dollars !== null);
  const priced = methods.some(isPriced);
  const rows = methods.map((method): Cell[] => {
    const { model, name, outcomes } = method;
    const each = (part: keyof Outcome['cost'], digits: number) =>
      outcomes.length > 0 ? { value: mean(outcomes.map(({ cost }) => cost[part] ?? 0)), digits } : null;
    return [
      model,
      name,
      whole(outcomes.length),
      whole(outcomes.filter(hasFailed).length),
      whole(outcomes.filter((one) => one.answer === null && !hasFailed(one)).length),
      each('calls', 2),
      each('input', 0),
      each('cached', 0),
      each('output', 0),
      ...(priced ? [isPriced(method) ? each('dollars', 4) : null] : []),
    ];
  });
  const spent = ['Calls', 'Tokens in', 'Cached', 'Tokens out', ...(priced ? ['Dollars'] : [])];
  return {
    name: 'cost',
    title: 'Failures and cost',
    columns: ['Model', 'Method', 'Runs', 'Failed', 'No answer', ...spent],
    rows,
    notes: ['Costs are means for a run, as if it shared no call with another. Failed calls and retries count.'],
  };
}

export function verdictsTable(methods: readonly Method[], wrongBelow: number): Table {
  const statuses = ['DIRECT', 'VERIFIED', 'UNVERIFIED'] as const;
  const rows = methods.filter(isVerified).map(({ model, name, outcomes }): Cell[] => {
    const groups = statuses.map((status) => outcomes.filter((one) => one.status === status));
    const wrongIn = (group: Outcome[]) => {
      const scored = group.filter(({ score }) => score !== null);
      return share(scored.filter(({ score }) => isWrong(score, wrongBelow)).length, scored.length);
    };
    return [model, name, ...groups.map(({ length }) => share(length, outcomes.length)), ...groups.map(wrongIn)];
  });
  return {
    name: 'verdicts',
    title: 'How runs ended',
    columns: ['Model', 'Method', ...statuses, 'Wrong but DIRECT', 'Wrong but VERIFIED', 'Wrong and UNVERIFIED'],
    rows,
    notes: [`In percent: of all runs, then of the runs with that status. ${wrongNote(wrongBelow)}`],
  };
}

export type Turn = 'mended' | 'broke' | undefined;

function turnOf(before: number | null, after: number | null, wrongBelow: number): Turn {
  const [was, is] = [isWrong(before, wrongBelow), isWrong(after, wrongBelow)];
  return was === is ? undefined : was ? 'mended' : 'broke';
}

/** What all of a run's recoveries together did to its answer. */
export const turnOfRun = ({ rounds: [first], score }: Outcome, wrongBelow: number) =>
  first?.recovery ? turnOf(first.score, score, wrongBelow) : undefined;

export function recoveriesTable(methods: readonly Method[], wrongBelow: number): Table {
  const rows = methods.flatMap(({ model, name, outcomes }) => {
    const row = (action: string, turns: Turn[], runs: number): Cell[] => {
      const counts = (['mended', 'broke'] as const).map((kind) => turns.filter((turn) => turn === kind).length);
      const refined = outcomes.filter(({ status }) => status !== 'DIRECT').length;
      const figures = counts.flatMap((number) => [whole(number), share(number, turns.length)]);
      return [model, name, action, whole(turns.length), share(runs, refined), ...figures];
    };
    const actions = outcomes.flatMap((run) =>
      run.rounds.flatMap(({ recovery, score }, index) =>
        recovery ? { run, recovery, turn: turnOf(score, (run.rounds[index + 1] ?? run).score, wrongBelow) } : [],
      ),
    );
    const recovered = [...new Set(actions.map(({ run }) => run))];
    if (recovered.length === 0) return [];
    const kinds = [...groupBy(actions, ({ recovery }) => recovery)].sort(([a], [b]) => (a < b ? -1 : 1));
    return [
      ...kinds.map(([kind, own]) =>
        row(
          kind,
          own.map(({ turn }) => turn),
          new Set(own.map(({ run }) => run)).size,
        ),
      ),
      row(
        'Whole run',
        recovered.map((run) => turnOfRun(run, wrongBelow)),
        recovered.length,
      ),
    ];
  });
  return {
    name: 'recoveries',
    title: 'What recovery did',
    columns: ['Model', 'Method', 'Recovery', 'Times', '% of refined runs', 'Mended', '% mended', 'Broke', '% broke'],
    rows,
    notes: [
      'Mended is wrong to right, and broke is right to wrong: across one action, or from the first round to the end of a whole run.',
      wrongNote(wrongBelow),
    ],
  };
}
