// The rules as reasoner of a measurement: an answer only where all that it needs was measured.
import { wordsFor } from '../../../geometry/directions';
import { convert, toMetres, type LengthUnit } from '../../../geometry/lengths';
import { listed } from '../../../text';
import { numberIn } from '../audit';
import type { Calculation, Evidence, Reasoning } from '../schemas';
import type { Measurement } from './measurement';
import { requirementId, trusted } from './question';
import { needsOf } from './surveying';
import { unitIn } from './wording';

type Known = Evidence & { number: number };
type Verdict = { answer: string; conclusion: string; calculation?: Calculation; doubt?: string } | { conflict: string };
type Form<Name> = Measurement & { form: Name };

export function conclude(question: Measurement, evidence: Evidence[]): Reasoning {
  const needs = needsOf(question).map((need, index) => {
    const id = requirementId(index);
    return { id, need, found: trusted(evidence.filter(({ requirement_id }) => requirement_id === id))[0] };
  });
  // The observer's pose has no one value, and has gone into the turn.
  const valued = needs.slice(question.form === 'direction' ? 1 : 0);
  const open = valued.filter(({ found }) => numberIn(found?.value) === undefined);
  const known = valued.flatMap(({ found }) => (found ? { ...found, number: Number(found.value) } : []));
  const verdict =
    open.length === 0 && known[0]
      ? verdictOn(question, known[0], known)
      : { conflict: open.map(({ need }) => `${need} is unknown.`).join(' ') };
  const unresolved = open.map(({ id }) => id);
  if ('conflict' in verdict) return { claims: [], candidate_answer: null, unresolved, conflicts: [verdict.conflict] };

  const { answer, conclusion, calculation = null, doubt } = verdict;
  const support_ids = needs.flatMap(({ found }) => found?.id ?? []);
  return {
    claims: [{ id: 'z1', conclusion, support_ids, calculation }],
    candidate_answer: answer,
    unresolved,
    conflicts: doubt === undefined ? [] : [doubt],
  };
}

function verdictOn(question: Measurement, first: Known, all: Known[]): Verdict {
  switch (question.form) {
    case 'closest':
    case 'farthest':
      return compared(question, all);
    case 'direction':
      return turned(question, first.number);
    case 'count':
      return chosen(question, first.number, `The ${question.objects.join()} count is ${first.number}.`);
    default:
      return inUnits(question, first);
  }
}

/** Degrees by which the centres of boxes may well put a direction out. */
const SLACK = 3;

function turned(question: Form<'direction'>, turn: number): Verdict {
  const [word = '', ...near] = [turn, turn - SLACK, turn + SLACK].map(
    (angle) => wordsFor(((((angle + 180) % 360) + 360) % 360) - 180, question.backAngle)[question.wording],
  );
  const verdict = chosen(
    question,
    word,
    `A turn of ${Math.round(turn)}° puts the ${question.objects[2] ?? ''} to the ${word}.`,
  );
  const other = near.find((one) => one !== word);
  return other ? { ...verdict, doubt: `A turn of ${Math.round(turn)}° is within ${SLACK}° of ${other}.` } : verdict;
}

function chosen({ choices }: Measurement, value: string | number, conclusion: string): Verdict {
  const answer = choices.length > 0 ? choices.find((choice) => choice.value === value)?.letter : String(value);
  return answer === undefined ? { conflict: `${conclusion} That is not among the choices.` } : { answer, conclusion };
}

/** Undefined for an unscaled length, which no unit of length names. */
function metresIn({ number, unit }: Pick<Known, 'number' | 'unit'>) {
  const named = unitIn(unit);
  return named && toMetres(number, named);
}

const SHORT: Record<LengthUnit, string> = {
  meters: 'm',
  centimeters: 'cm',
  millimeters: 'mm',
  feet: 'ft',
  inches: 'in',
};

function inUnits(question: Form<'size' | 'room' | 'distance' | 'centres' | 'count'>, known: Known): Verdict {
  const power = question.form === 'room' ? 2 : 1;
  const side = metresIn({ number: known.number ** (1 / power), unit: known.unit });
  if (side === undefined)
    return {
      conflict:
        'The reconstruction has no scale, so its lengths are not metres. Use frames with depth, or --geometry network.',
    };
  if (!(side >= 0)) return { conflict: `${known.number} is no size.` };

  const { unit = 'meters', choices } = question;
  const value = Number((convert(side, unit) ** power).toPrecision(3));
  const amount = `${value} ${SHORT[unit]}${power === 2 ? '²' : ''}`;
  const conclusion = `${needsOf(question).join()} is ${amount}.`;
  // A bare number would say nothing where the question names no unit.
  if (choices.length === 0) return { answer: question.unit ? String(value) : amount, conclusion };
  if (!question.unit) return { conflict: `${conclusion} The choices name no unit.` };
  const nearest = choices.reduce((a, b) => (Math.abs(b.value - value) < Math.abs(a.value - value) ? b : a));
  return { answer: nearest.letter, conclusion: `${conclusion} The nearest choice is ${nearest.value}.` };
}

function compared(question: Form<'closest' | 'farthest'>, known: Known[]): Verdict {
  const [from = '', ...others] = question.objects;
  const metres = known.flatMap((one) => metresIn(one) ?? []);
  if (metres.length > 0 && metres.length < known.length)
    return { conflict: 'Some distances are in metres and some are unscaled, so they cannot be compared.' };
  const distances = metres.length > 0 ? metres : known.map(({ number }) => number);
  const isClosest = question.form === 'closest';
  const best = isClosest ? Math.min(...distances) : Math.max(...distances);
  const winners = others.filter((_, index) => distances[index] === best);
  if (winners.length > 1) return { conflict: `The ${listed(winners)} are equally far from the ${from}.` };

  const verdict = chosen(
    question,
    winners.join(),
    `The ${winners.join()} is ${isClosest ? 'closest to' : 'farthest from'} the ${from}.`,
  );
  const operands = known.map(({ id }) => id);
  const calculation = {
    operator: isClosest ? 'argmin' : 'argmax',
    operands,
    result: operands[distances.indexOf(best)] ?? null,
  };
  return { ...verdict, calculation };
}
