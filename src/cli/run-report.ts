import { isAbsolute, relative, resolve } from 'node:path';
import { groupBy, unique } from '../lists';
import type { CheckView, NodeView, RunView } from '../runs/view';
import { describeCost, spellAnswer, STATUS_MEANING } from '../runs/wording';
import { brief, count, letter } from '../text';
import { printable, style } from './terminal';

export function runJson(file: string, { branch, cost, nodes, edits }: RunView) {
  const idsIn = (...states: NodeView['state'][]) =>
    unique(nodes.filter(({ state }) => states.includes(state)).map(({ id }) => id));
  const ran = idsIn('ran', 'recomputed');
  const edited = idsIn('edited');
  return {
    file: resolve(file),
    branch: branch.id,
    // To a script, a run that was killed is one that failed: both go on with `rerun`.
    status: branch.status === 'STOPPED' ? 'FAILED' : (branch.result?.status ?? branch.status),
    answer: branch.result?.answer ?? null,
    note: branch.result?.note ?? (branch.result ? null : STATUS_MEANING[branch.status]),
    madeBy: branch.madeBy,
    recoveries: branch.result?.recoveries ?? nodes.filter(({ kind }) => kind === 'recovery').length,
    calls: { total: cost.total.calls, new: cost.new.calls },
    cost,
    ran,
    reused: idsIn('reused').filter((id) => !ran.includes(id)),
    edited,
    staleEdits: edits.filter(({ stale }) => stale).map(({ node, path, value }) => ({ node, path, value })),
  };
}

const MARKS = { PASS: ['green', '✓'], FAIL: ['red', '✗'], UNKNOWN: ['yellow', '?'] } as const;
const mark = (result: CheckView['result']) => style(MARKS[result][0], MARKS[result][1]);

function checkLines({ verdicts }: CheckView) {
  return verdicts.map(({ result, criterion, target, reason, origin }) => {
    const why = result === 'PASS' ? '' : `: ${brief(reason, 160)}`;
    return `      ${mark(result)} ${printable(`${criterion} ${target}${why}`)}${origin === 'fresh' ? '' : style('dim', ` (${origin})`)}`;
  });
}

function nodeLines(node: NodeView, { checks }: RunView, width: number) {
  const check = checks.find(({ ref }) => ref === node.ref);
  const id = `${node.from ? '  ' : ''}${node.id}`.padEnd(width);
  const tags = [node.state === 'ran' ? [] : node.state, node.replaced && !check ? 'replaced' : []].flat();
  const text = check ? `${mark(check.result)} ${check.result}` : printable(node.error ?? node.summary);
  const line = `  ${style('cyan', id)}  ${text}${tags.length > 0 ? style('dim', ` (${tags.join(', ')})`) : ''}`;
  const isPlain = check?.result === 'PASS' && new Set(check.verdicts.map(({ origin }) => origin)).size === 1;
  return check && !isPlain ? [line, ...checkLines(check)] : [line];
}

export function runLines(file: string, view: RunView) {
  const { question, choices, branch, branches, cost, edits, warnings, stages, truth } = view;
  const nodes = view.nodes.filter(({ parent, state }) => !parent || state === 'failed');
  const width = Math.max(0, ...nodes.map(({ id, from }) => id.length + (from ? 2 : 0)));
  // Steps run together, so the order in the file is not the order to read them in.
  const step = ({ id, stage }: NodeView) => (stage === 'perception' ? Number(/\d+/.exec(id)?.[0]) || 0 : 0);
  const rounds = [...groupBy(nodes, ({ round }) => round)].flatMap(([round, own]) => [
    '',
    style('bold', `Round ${round}`),
    ...own
      .toSorted((a, b) => stages.indexOf(a.stage) - stages.indexOf(b.stage) || step(a) - step(b))
      .flatMap((node) => nodeLines(node, view, width)),
  ]);
  const colour = branch.status === 'FAILED' ? 'red' : branch.result?.note ? 'yellow' : 'green';
  const nearby = relative('.', file);
  const path = printable(nearby.startsWith('..') || isAbsolute(nearby) ? resolve(file) : nearby);
  const row = (name: string, text: string) => `${name.padEnd(9)}${text}`;
  return [
    style('bold', question),
    ...choices.map((choice, index) => printable(`  ${letter(index)} ${choice}`)),
    ...rounds,
    '',
    row(
      'Answer',
      `${style('bold', spellAnswer(branch.result?.answer, choices))}  ${style(colour, branch.status)}  ${style('dim', `(${branch.madeBy})`)}`,
    ),
    row('', printable(branch.result?.note ?? STATUS_MEANING[branch.status])),
    ...(truth?.answer ? [row('Truth', printable(spellAnswer(truth.answer, choices)))] : []),
    row('Cost', `${describeCost(cost.total)}; ${count(branch.result?.recoveries ?? 0, 'recovery', 'recoveries')}`),
    ...(branch.parent === null ? [] : [row('New', describeCost(cost.new))]),
    ...edits.map(({ node, path, value, stale }) =>
      row(
        'Edit',
        printable(
          `${node} ${path} = ${brief(JSON.stringify(value), 60)}${stale ? ' (stale: the run no longer reaches that value, so it was not applied; edit the new value)' : ''}`,
        ),
      ),
    ),
    ...warnings
      .filter((warning) => !branch.result?.note?.includes(warning))
      .map((warning) => row('Warning', printable(warning))),
    ...(branches.length > 1
      ? [
          row(
            'Branch',
            printable(`${branch.id} (${branch.label}); all: ${brief(branches.map(({ id }) => id).join(', '), 200)}`),
          ),
        ]
      : []),
    row('Run', path),
    row('', style('dim', 'Open that file in VS Code with the ReTAC Debugger extension to see its graph and frames.')),
  ];
}
