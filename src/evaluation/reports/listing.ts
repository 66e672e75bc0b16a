// An evaluation's runs, as a list that can be narrowed.
import * as z from 'zod';
import type { Evaluation, Outcome } from '../format';
import { isWrong } from '../scoring';
import { hasFailed, turnOfRun } from './behaviour';

type Test = (outcome: Outcome, wrongBelow: number) => boolean;
const wrong: Test = ({ score }, wrongBelow) => isWrong(score, wrongBelow);

const KINDS = {
  'All runs': () => true,
  Wrong: wrong,
  Right: (one, below) => one.score !== null && !wrong(one, below),
  'Wrong but DIRECT': (one, below) => one.status === 'DIRECT' && wrong(one, below),
  'Wrong but VERIFIED': (one, below) => one.status === 'VERIFIED' && wrong(one, below),
  UNVERIFIED: ({ status }) => status === 'UNVERIFIED',
  'Failed or no answer': (one) => hasFailed(one) || one.answer === null,
  'Mended by recovery': (one, below) => turnOfRun(one, below) === 'mended',
  'Broken by recovery': (one, below) => turnOfRun(one, below) === 'broke',
} satisfies Record<string, Test>;

/** An empty text means any. */
export const Filter = z.object({
  kind: z.enum(Object.keys(KINDS) as (keyof typeof KINDS)[]),
  variant: z.string(),
  task: z.string(),
  /** Words that its id, scene, question or note must all hold. */
  words: z.string(),
});
export type Filter = z.infer<typeof Filter>;

/** In the benchmark's order, so that no list depends on which run finished first. */
export function orderedOutcomes({ manifest, outcomes }: Evaluation) {
  const places = new Map(manifest.questions.map((id, index) => [id, index]));
  const placeOf = ({ question }: Outcome) => places.get(question) ?? places.size;
  const rowOf = ({ variant }: Outcome) => manifest.variants.findIndex(({ name }) => name === variant);
  return outcomes.toSorted((a, b) => placeOf(a) - placeOf(b) || rowOf(a) - rowOf(b) || a.trial - b.trial);
}

export function runsMatching(evaluation: Evaluation, filter: Filter, wrongBelow: number) {
  const words = filter.words.toLowerCase().split(/\s+/).filter(Boolean);
  return orderedOutcomes(evaluation).filter(
    (one) =>
      ['', one.variant].includes(filter.variant) &&
      ['', one.task].includes(filter.task) &&
      KINDS[filter.kind](one, wrongBelow) &&
      words.every((word) => `${one.question} ${one.scene} ${one.text} ${one.note ?? ''}`.toLowerCase().includes(word)),
  );
}

export const questionsOf = (runs: readonly Pick<Outcome, 'question'>[]) => [
  ...new Set(runs.map(({ question }) => question)),
];
