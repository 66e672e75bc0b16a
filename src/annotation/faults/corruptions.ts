// Ways in which a reply can be well formed and wrong. They go by the names of fields, so they fit any agent's roles.
import * as z from 'zod';
import type { Task } from '../../agents/task';
import { numberIn } from '../../evaluation/scoring';
import { withEdits } from '../../graph/edits';

type Fields = Record<string, unknown>;
const Fields = z.record(z.string(), z.unknown());

/** Each of the changes that could be made to an object's own fields. */
type Corruption = (fields: Fields, task: Task) => Fields[];

const OPPOSED = [
  ['left', 'right'],
  ['front', 'back'],
  ['north', 'south'],
  ['east', 'west'],
  ['toward', 'away'],
];
const oppositeOf = (word: string) => OPPOSED.find((pair) => pair.includes(word))?.find((other) => other !== word);
const mirrored = (text: string) => text.replace(/\w+/g, (word) => oppositeOf(word) ?? word);

/** Far enough to be wrong by any benchmark's tolerance. */
const farFrom = (number: number) => [number * 2.5 + 1, number / 4].map((far) => Number(far.toPrecision(2)));

function otherAnswers(answer: unknown, { asked: { choices } }: Task) {
  if (typeof answer !== 'string') return [];
  const number = numberIn(answer);
  if (choices.length > 0) return choices.map(({ letter }) => letter).filter((letter) => letter !== answer);
  return number === undefined ? [mirrored(answer)] : farFrom(number).map(String);
}

const wrongAnswer: Corruption = ({ candidate_answer }, task) =>
  otherAnswers(candidate_answer, task).map((other) => ({ candidate_answer: other }));

/** An observation is misread, or misseen: then it cites no field of a record, and code cannot catch it. */
const wrongValue: Corruption = ({ value, unit, claim, tool_field }, { frames }) => {
  if (typeof claim !== 'string' || (typeof value !== 'number' && typeof value !== 'string')) return [];
  const isFrame = typeof unit === 'string' && /^frame/i.test(unit);
  const others = typeof value === 'string' ? [mirrored(value)] : isFrame ? [1, frames.length] : farFrom(value);
  const misread = others.map((other) => ({
    value: other,
    claim: claim.replaceAll(String(value), String(other)),
    ...(isFrame && { frame_ids: [other] }),
  }));
  return tool_field ? [...misread, ...misread.map((one) => ({ ...one, tool_field: null }))] : misread;
};

const wrongFrames: Corruption = ({ objects, requirement_id }, { frames }) =>
  Array.isArray(objects) && requirement_id === undefined
    ? [{ frame_ids: frames.slice(-Math.ceil(frames.length / 4)).map(({ id }) => id) }]
    : [];

const PAIRS = [
  ['observer', 'facing'],
  ['facing', 'target'],
  ['from', 'to'],
] as const;
const swappedArguments: Corruption = (fields) =>
  PAIRS.filter(([a, b]) => fields[a] && fields[b]).map(([a, b]) => ({ [a]: fields[b], [b]: fields[a] }));

const turnedAround: Corruption = ({ axis, compass, facing }) => [
  ...(typeof axis === 'string' ? [{ axis: axis.replace(/[+-]/, (sign) => (sign === '+' ? '-' : '+')) }] : []),
  ...(typeof compass === 'string' ? [{ compass: mirrored(compass) }] : []),
  ...(typeof facing === 'string' ? [{ facing: mirrored(facing) }] : []),
];

const wrongChoice: Corruption = ({ index }) => (typeof index === 'number' ? [{ index: index === 1 ? 2 : 1 }] : []);

const wrongCode: Corruption = ({ code }) =>
  typeof code === 'string'
    ? [mirrored(code), code.replace(/ [<>] /g, (sign) => (sign === ' < ' ? ' > ' : ' < '))].map((other) => ({
        code: other,
      }))
    : [];

const falseAlarm: Corruption = ({ result, target }, task) =>
  result === 'PASS' && target === 'answer'
    ? task.asked.choices.map(({ letter }) => {
        const diagnosis = `The evidence points to ${letter}.`;
        const proposal = { action: 'REREASON', targets: [], diagnosis, revision: `Answer ${letter}.` };
        return { result: 'FAIL', reason: diagnosis, proposal };
      })
    : [];

const CORRUPTIONS = [
  wrongAnswer,
  wrongValue,
  wrongFrames,
  swappedArguments,
  turnedAround,
  wrongChoice,
  wrongCode,
  falseAlarm,
];

function* objectsIn(value: unknown, path = ''): Generator<[prefix: string, Fields]> {
  const fields = Fields.safeParse(value).data;
  if (fields) yield [path, fields];
  const parts = Array.isArray(value) ? value.entries() : Object.entries(fields ?? {});
  for (const [name, part] of parts) yield* objectsIn(part, `${path}${name}.`);
}

/** Copies of a reply, each with one fault. */
export function corruptionsOf(reply: unknown, task: Task) {
  const copies = [...objectsIn(reply)].flatMap(([prefix, fields]) =>
    CORRUPTIONS.flatMap((corrupt) => corrupt(fields, task)).map((changes) =>
      withEdits(
        reply,
        Object.entries(changes).map(([name, value]) => ({ path: prefix + name, value })),
      ),
    ),
  );
  const original = JSON.stringify(reply);
  return copies.filter((copy) => JSON.stringify(copy) !== original);
}
