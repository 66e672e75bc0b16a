// What code can check without a model. An audit may fail a criterion, and never passes one.
import { getProperty } from 'dot-prop';
import { sum } from '../../lists';
import { errorIn } from '../../operations/toolbox';
import { brief } from '../../text';
import type { Task } from '../task';
import type { Calculation, Evidence, Proposal, Reasoning } from './schemas';

/** A fault, as the proposal that would mend it. */
export type Finding = Proposal;

interface Derivation {
  evidence: readonly Evidence[];
  reasoning: Reasoning;
}

export function numberIn(value: unknown) {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** Whether `stated` is `exact`, rounded to the decimals that it has. */
function agrees(stated: number, exact: number) {
  const decimals = /\.(\d+)$/.exec(String(stated))?.[1]?.length ?? 0;
  return Math.abs(stated - exact) <= 0.5 * 10 ** -decimals + 1e-9;
}

function sameValue(stated: string | number, raw: unknown) {
  const [a, b] = [numberIn(stated), numberIn(raw)];
  if (a !== undefined && b !== undefined) return agrees(a, b);
  // A list or a box has no one spelling, so only a model can compare it.
  if (typeof raw === 'object' && raw !== null) return true;
  return String(stated).trim().toLowerCase() === String(raw).toLowerCase();
}

const REAL_UNIT = /^(sq(uare|\.)? *)?((centi|milli|kilo)?met(er|re)s?|[cmk]?m|f(ee|oo)?t|in(ch(es)?)?)(\b|[2²^])/i;

export function auditValue(evidence: Evidence, record: unknown): Finding | undefined {
  const { id, value, unit, scale, tool_field, source, by_user } = evidence;
  const error = errorIn(record);
  if (error !== undefined && !by_user) {
    const diagnosis = `${id} rests on step ${source}, which failed: ${error}.`;
    return { action: 'REPLAN', targets: [source], diagnosis, revision: `Replace ${source} with a step that can run.` };
  }
  if (tool_field === null) return undefined;
  if (scale === 'unscaled' && REAL_UNIT.test(unit ?? '')) {
    const diagnosis = `${id} is in ${unit ?? ''}, but the lengths of step ${source} have no scale.`;
    return { action: 'REPERCEIVE', targets: [id], diagnosis, revision: 'Give the unit as "unscaled".' };
  }
  const reread = (diagnosis: string): Finding => ({
    action: 'REPERCEIVE',
    targets: [id],
    diagnosis,
    revision:
      'Copy the value from the field that you cite. If the frames show something else, cite no field and say why.',
  });
  const raw: unknown = getProperty(record, tool_field);
  if (raw === undefined) return reread(`${id} cites ${tool_field}, which the record does not have.`);
  if (value === null || sameValue(value, raw)) return undefined;
  return reread(`${id} says ${value}, but the record's ${tool_field} is ${brief(JSON.stringify(raw))}.`);
}

const rereason = (targets: string[], diagnosis: string, revision: string): Finding => ({
  action: 'REREASON',
  targets,
  diagnosis,
  revision,
});

export function auditSupport({ evidence, reasoning }: Derivation) {
  const grounds = new Set(evidence.map(({ id }) => id));
  for (const { id, support_ids } of reasoning.claims) {
    if (!support_ids.some((support) => grounds.has(support))) {
      return rereason(
        [id],
        `${id} rests on no active evidence or earlier claim.`,
        'Cite the evidence for each claim, or drop it.',
      );
    }
    grounds.add(id);
  }
  return undefined;
}

const ARITHMETIC = new Map<string, (numbers: number[]) => number>([
  ['add', sum],
  ['sum', sum],
  ['subtract', ([first = 0, ...rest]) => first - sum(rest)],
  ['multiply', (numbers) => numbers.reduce((product, number) => product * number)],
  ['divide', (numbers) => numbers.reduce((quotient, number) => quotient / number)],
  ['mean', (numbers) => sum(numbers) / numbers.length],
  ['min', (numbers) => Math.min(...numbers)],
  ['max', (numbers) => Math.max(...numbers)],
]);

interface Operand {
  id: string;
  value: unknown;
  unit?: string | null;
  objects?: string[];
}

/** What the result should have been, if code can tell that it is wrong. */
function correction({ operator, operands: ids, result }: Calculation, known: readonly Operand[]) {
  const operands = ids.flatMap((id) => known.find((one) => one.id === id) ?? []);
  const numbers = operands.flatMap(({ value }) => numberIn(value) ?? []);
  const units = new Set(operands.flatMap(({ unit }) => unit ?? []));
  const [, arg, name = ''] = /^(arg)?(.*)$/s.exec(operator.toLowerCase()) ?? [];
  const calculate = ARITHMETIC.get(name);
  if (!calculate || numbers.length < Math.max(ids.length, 2) || units.size > 1 || result === null) return undefined;
  const exact = calculate(numbers);
  const stated = numberIn(result);
  if (!arg && stated !== undefined) return agrees(stated, exact) ? undefined : String(Number(exact.toPrecision(6)));
  const named = operands.filter(({ id, objects }) => id === result || objects?.includes(String(result)));
  const winners = operands.filter(({ value }) => numberIn(value) === exact);
  return named.length > 0 && !named.some((one) => winners.includes(one)) ? winners[0]?.id : undefined;
}

export function auditCalculations({ evidence, reasoning }: Derivation) {
  const known: Operand[] = [...evidence];
  for (const { id, calculation } of reasoning.claims) {
    const right = calculation && correction(calculation, known);
    if (calculation && right) {
      const { operator, operands, result } = calculation;
      return rereason(
        [id],
        `${id}: ${operator} of ${operands.join(', ')} is ${right}, not ${result ?? ''}.`,
        'Redo the calculation and what follows from it.',
      );
    }
    known.push({ id, value: calculation?.result });
  }
  return undefined;
}

export function auditAnswer({ candidate_answer }: Reasoning, task: Task) {
  if (candidate_answer === null || task.answerIn(candidate_answer) !== null) return undefined;
  const letters = task.asked.choices.map(({ letter }) => letter).join(', ');
  return rereason(
    ['answer'],
    `"${brief(candidate_answer, 60)}" is not one of the choices.`,
    `Answer with one letter: ${letters}.`,
  );
}
