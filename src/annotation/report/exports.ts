import { formatTables } from '../../evaluation/reports/formats';
import { whole, type Cell } from '../../evaluation/reports/table';
import { redactor } from '../../exchange/redact';
import { lineOf } from '../../storage/run-writer';
import { byPerson } from '../authors';
import type { Label } from '../label';
import type { Study } from './study';

type Exported = Label & { variant: string | undefined };

const jsonLines = (values: readonly unknown[]) => values.map(lineOf).join('');
const jsonOf = (value: unknown) => (value === undefined ? null : JSON.stringify(value));

const COLUMNS: Record<string, (label: Exported) => Cell | undefined> = {
  question: ({ context }) => context.question,
  task: ({ context }) => context.task,
  variant: ({ variant }) => variant,
  text: ({ context }) => context.text,
  annotator: ({ annotator }) => annotator,
  madeBy: ({ madeBy }) => madeBy,
  verdict: ({ verdict }) => verdict,
  stage: ({ stage }) => stage,
  category: ({ category }) => category,
  node: ({ subject }) => subject.node?.ref,
  frame: ({ subject }) => subject.frame && whole(subject.frame.id),
  box: ({ subject }) => jsonOf(subject.box),
  rightAction: ({ rightAction }) => rightAction,
  rightValue: ({ rightValue }) => jsonOf(rightValue),
  note: ({ note }) => note,
  evidence: ({ evidence }) => evidence?.join('\n'),
  blind: ({ blind = false }) => String(blind),
  basedOn: ({ basedOn }) => basedOn,
  created: ({ created }) => created,
  run: ({ subject }) => subject.run,
  branch: ({ context }) => context.branch,
  id: ({ id }) => id,
};

function csv(labels: readonly Exported[]) {
  const rows = labels.map((label) => Object.values(COLUMNS).map((cellOf) => cellOf(label) ?? null));
  return `${formatTables([{ name: 'labels', title: 'Labels', columns: Object.keys(COLUMNS), rows, notes: [] }], 'csv')}\n`;
}

/** People's right values, as `retac eval --edits` reads them. Of several for one node, the latest holds. */
function edits(labels: readonly Exported[]) {
  const lines = labels
    .filter(byPerson)
    .flatMap(({ context: { question }, subject: { node }, rightValue: value }) =>
      question !== undefined && node && value ? { question, node: node.ref, value } : [],
    );
  const latest = new Map(lines.map((line) => [JSON.stringify([line.question, line.node]), line]));
  return jsonLines([...latest.values()]);
}

export const EXPORTS = {
  jsonl: { file: 'labels.jsonl', write: jsonLines },
  csv: { file: 'labels.csv', write: csv },
  edits: { file: 'edits.jsonl', write: edits },
};
export type LabelExport = keyof typeof EXPORTS;

/** Oldest first, and once for each variant that it counts for. Notes can quote an error, so keys and paths are taken out. */
export function exportLabels({ runs }: Study, format: LabelExport) {
  const labels = runs
    .flatMap(({ labels: own, variant }) => own.map((label) => ({ ...label, variant })))
    .sort((a, b) => a.created.localeCompare(b.created, 'en'));
  return EXPORTS[format].write(redactor()(labels));
}
