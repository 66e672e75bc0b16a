import { share, whole, type Cell, type Table } from '../../evaluation/reports/table';
import { groupBy } from '../../lists';
import { authorKey, byPerson, credit } from '../authors';
import type { Label } from '../label';
import { describeSubject } from '../wording';
import { cohensKappa, krippendorffsAlpha } from './coefficients';
import { firstErrorsIn, type Study } from './study';

/** A node goes by its id, since a blind annotator is shown only its last round. */
const ASPECTS: Record<string, (label: Label) => string> = {
  Stage: ({ stage }) => JSON.stringify(stage),
  Category: ({ stage, category }) => JSON.stringify([stage, category]),
  Node: ({ subject }) => describeSubject(subject.node ? { run: subject.run, node: subject.node } : subject),
};

const coefficient = (value: number | null): Cell => (value === null ? null : { value, digits: 3 });

type Pair = readonly [Label, Label];

/** People first, so that a pair with a program reads "person and program". */
const byAuthor = (a: Label, b: Label) =>
  Number(byPerson(b)) - Number(byPerson(a)) || authorKey(a).localeCompare(authorKey(b), 'en');

/** Every two labels of one run, of which at least one is a person's. */
function pairsIn(labels: readonly Label[]) {
  const sorted = labels.toSorted(byAuthor);
  return sorted.flatMap((first, index) =>
    byPerson(first) ? sorted.slice(index + 1).map((second): Pair => [first, second]) : [],
  );
}

export function agreementOf({ runs }: Study): Table {
  const labels = runs.map(firstErrorsIn);
  const units = labels.map((own) => own.filter(byPerson)).filter((own) => own.length > 1);
  const overall = [
    'All people',
    "Krippendorff's α",
    whole(units.length),
    ...Object.values(ASPECTS).map((valueOf) => coefficient(krippendorffsAlpha(units.map((own) => own.map(valueOf))))),
    null,
  ];

  // Accepting a proposal is not agreeing with it independently.
  const pairs = labels.flatMap(pairsIn).filter(([a, b]) => byPerson(b) || a.basedOn === undefined);
  pairs.sort((a, b) => Number(byPerson(b[1])) - Number(byPerson(a[1])) || byAuthor(a[0], b[0]) || byAuthor(a[1], b[1]));
  const paired = [...groupBy(pairs, (pair) => pair.map(credit).join(' and '))].map(([names, own]) => [
    names,
    "Cohen's κ",
    whole(own.length),
    ...Object.values(ASPECTS).map((valueOf) => coefficient(cohensKappa(own.map(([a, b]) => [valueOf(a), valueOf(b)])))),
    share(own.filter(([a, b]) => a.stage === b.stage).length, own.length),
  ]);

  const counted = units.flat();
  const having = (has: (label: Label) => unknown) => counted.filter(has).length;
  return {
    name: 'agreement',
    title: 'Agreement on the first error',
    columns: ['Between', 'Measure', 'Runs', ...Object.keys(ASPECTS), 'Same stage, %'],
    rows: [...(units.length > 0 ? [overall] : []), ...paired],
    notes: [
      '"Unsure" counts as missing. A coefficient is undefined when every label is the same.',
      ...(counted.length > 0
        ? [
            `Of the ${counted.length} labels behind α, ${having(({ blind }) => blind)} were made blind and ${having(({ basedOn }) => basedOn)} from a proposal.`,
          ]
        : []),
      ...(pairs.some(([, b]) => !byPerson(b))
        ? ['A program or a model is compared only with labels that were not made from a proposal.']
        : []),
    ],
  };
}
