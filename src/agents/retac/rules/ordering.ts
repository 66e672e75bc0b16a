// The rules as reasoner of first appearances: an answer only where the measured frames leave one possible.
import { groupBy } from '../../../lists';
import { listed } from '../../../text';
import { numberIn } from '../audit';
import type { Evidence, Reasoning } from '../schemas';
import { requirementId, trusted, type AppearanceQuestion } from './question';

interface Sighting {
  object: string;
  frame: number;
  evidence: string;
}

export function order(question: AppearanceQuestion, evidence: Evidence[]): Reasoning {
  const found = question.objects.map((object, index) =>
    sightingOf(
      object,
      evidence.filter((one) => one.requirement_id === requirementId(index)),
    ),
  );
  const sightings = found.flatMap((sighting) => sighting ?? []).sort((a, b) => a.frame - b.frame);
  const unresolved = found.flatMap((sighting, index) => (sighting ? [] : requirementId(index)));
  const unknown = question.objects.filter((_, index) => !found[index]);
  const ties = [...groupBy(sightings, ({ frame }) => frame)].filter(([, same]) => same.length > 1);

  const candidate_answer = answerOf(question, sightings);
  const conflicts = [
    ...(unknown.length > 0 ? [`There is no first frame for the ${listed(unknown)}.`] : []),
    ...ties.map(
      ([frame, same]) =>
        `The ${listed(same.map(({ object }) => object))} are tied at frame ${frame}; more frames may part them.`,
    ),
  ];
  const support_ids = sightings.map((sighting) => sighting.evidence);
  const claim = {
    id: 'z1',
    conclusion: `In order of first appearance: ${sightings.map(({ object, frame }) => `${object} (frame ${frame})`).join(', ')}.`,
    support_ids,
    calculation: { operator: 'argmin', operands: support_ids, result: support_ids[0] ?? null },
  };
  return {
    claims: sightings.length > 0 ? [claim] : [],
    candidate_answer,
    unresolved,
    conflicts: candidate_answer === null ? conflicts : [],
  };
}

/** The user's word if there is one, or else the earliest. */
function sightingOf(object: string, evidence: Evidence[]): Sighting | undefined {
  const sightings = trusted(evidence).flatMap(({ id, value }) => {
    const frame = numberIn(value);
    return frame === undefined ? [] : { object, frame, evidence: id };
  });
  return sightings.sort((a, b) => a.frame - b.frame)[0];
}

function answerOf({ wants, objects, choices, together }: AppearanceQuestion, sightings: Sighting[]) {
  const frameOf = new Map(sightings.map(({ object, frame }) => [object, frame]));
  const isAllTied = sightings.filter(({ frame }) => frame === sightings[0]?.frame).length === objects.length;
  if (isAllTied && together !== undefined) return together;
  const isPossible = (order: string[]) => {
    const frames = order.flatMap((object) => frameOf.get(object) ?? []);
    // An object that was not found could have come at any time, so its choice cannot be ruled out.
    if (wants === 'first') return frames.every((frame) => frame === sightings[0]?.frame);
    return frames.every((frame, index) => frame >= (frames[index - 1] ?? 0));
  };
  if (choices.length > 0 || wants === 'first') {
    const options = choices.length > 0 ? choices : objects.map((object) => ({ letter: object, objects: [object] }));
    const possible = options.filter((option) => isPossible(option.objects));
    return possible.length === 1 && possible[0] ? possible[0].letter : null;
  }
  const isTotal = new Set(frameOf.values()).size === objects.length;
  return isTotal ? sightings.map(({ object }) => object).join(', ') : null;
}
