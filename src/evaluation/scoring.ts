import type { Question } from './benchmark';

/** Where a number must be right or wrong, it is wrong when its score is under this. */
export const WRONG_BELOW = 0.5;

// The doubles that VSI-Bench's code arrives at. Round ones move published scores in the second decimal.
const TOLERANCES = [
  0.5, 0.44999999999999996, 0.4, 0.35, 0.30000000000000004, 0.25, 0.19999999999999996, 0.15000000000000002,
  0.10000000000000009, 0.050000000000000044,
];

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** The whole text as a finite number, as Python reads it: "1.5m", "0x10" and "" are none. */
export function numberIn(text: string) {
  const digits = text.trim().replace(/(?<=\d)_(?=\d)/g, '');
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

/** Text as it is compared: accents may be typed either way. */
export const folded = (text: string) => text.trim().normalize().toLowerCase();

/** From 0 to 1. No answer scores 0. */
export function scoreAnswer(answer: string | null, truth: string, metric: Question['metric']) {
  if (answer === null) return 0;
  if (metric === 'exact') return Number(folded(answer) === folded(truth));
  const [given, wanted] = [numberIn(answer), numberIn(truth)];
  if (given === undefined || wanted === undefined) return 0;
  const error = given === wanted ? 0 : Math.abs((given - wanted) / wanted);
  return TOLERANCES.filter((tolerance) => error <= tolerance).length / TOLERANCES.length;
}

/** A score of 0 is wrong whatever the threshold, and an answer with no truth never is. */
export const isWrong = (score: number | null, wrongBelow = WRONG_BELOW) =>
  score !== null && (score === 0 || score < wrongBelow);
