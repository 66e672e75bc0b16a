// How a stage's criteria travel in one call, and how its one proposal is shared out among their verdicts.
import { passes, type Judgement } from '../../graph/verdict';
import { unique } from '../../lists';
import type { Sharing } from '../../models/ask';
import type { CheckInputs } from './criteria';
import type { CheckReply, Proposal, Verdict } from './schemas';

function merge<In extends CheckInputs>(members: In[]): In {
  const merged = new Map<string, unknown>();
  for (const [name, value] of members.flatMap((inputs): [string, unknown][] => Object.entries(inputs))) {
    merged.set(name, Array.isArray(value) ? [merged.get(name) ?? [], value].flat() : value);
  }
  const distinct = [...merged].map(([name, value]) => [name, Array.isArray(value) ? unique(value) : value]);
  const inputs = Object.fromEntries(distinct) as In;
  return { ...inputs, frames: inputs.frames.toSorted((a, b) => a.id - b.id) };
}

/** A proposal may name a piece of evidence by its step. */
const names = (proposed: string, target: string) => target === proposed || target.startsWith(`${proposed}.`);

function split({ criteria, proposal, upstream_concern }: CheckReply, members: CheckInputs[]): Verdict[] {
  const judgements = members
    .flatMap((inputs) => inputs.criteria)
    .map(({ criterion, target }) => {
      const given = criteria.filter((one) => one.criterion === criterion && one.target === target);
      const missing = { criterion, target, result: 'UNKNOWN' as const, reason: 'The reply gave no verdict on this.' };
      return given.find((one) => !passes(one)) ?? given[0] ?? missing;
    });
  const isItem = ({ criterion }: { criterion: string }) =>
    ['source_validity', 'operation_feasibility'].includes(criterion);
  const failingItems = judgements.filter((one) => isItem(one) && !passes(one));

  // A verdict outlives its call, so it must not carry a remedy for another item, which may be mended by then.
  const shareOf = ({ criterion, target }: Judgement) => {
    if (!proposal) return null;
    const targets = proposal.targets.filter(
      (id) => names(id, target) || !failingItems.some((other) => names(id, other.target)),
    );
    const isForOthers = isItem({ criterion }) && targets.length === 0 && proposal.targets.length > 0;
    return isForOthers ? null : { ...proposal, targets };
  };
  return judgements.map((judgement) => ({
    ...judgement,
    by: 'model',
    proposal: passes(judgement) ? null : shareOf(judgement),
    upstream_concern: passes(judgement) ? null : upstream_concern,
  }));
}

export const sharingOneCall = { merge, split } satisfies Sharing<CheckInputs, CheckReply, Verdict>;

/** The first failing verdict's action, an audit's before a model's, with the targets and words of all that agree. */
export function jointProposal(failing: readonly Verdict[]): Proposal | null {
  const proposals = [...failing.filter(({ by }) => by === 'audit'), ...failing].flatMap(
    ({ proposal }) => proposal ?? [],
  );
  const action = proposals[0]?.action;
  if (!action) return null;
  const agreeing = proposals.filter((proposal) => proposal.action === action);
  return {
    action,
    targets: unique(agreeing.flatMap(({ targets }) => targets)),
    diagnosis: unique(agreeing.map(({ diagnosis }) => diagnosis)).join(' '),
    revision: unique(agreeing.map(({ revision }) => revision)).join(' '),
  };
}
