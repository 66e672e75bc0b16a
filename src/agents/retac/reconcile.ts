import { identities, mapReferences, withPrerequisites } from '../../operations/steps';
import { Step } from './schemas';

/**
 * A revised plan in the old plan's terms. An unchanged step keeps its id, and its wording while its targets are the
 * same, so that its reading and verdicts stay valid. `pinned` steps hold a user's edit, and stay even if dropped.
 */
export function reconcile(revised: readonly Step[], old: readonly Step[], pinned: readonly string[]): Step[] {
  const revisedIdentity = identities(revised);
  const oldIdentity = identities(old);
  const unmatched = new Set(old);
  const matches = new Map<string, Step>();
  for (const { id } of revised) {
    const match = [...unmatched].find((step) => oldIdentity.get(step.id) === revisedIdentity.get(id));
    if (match && unmatched.delete(match)) matches.set(id, match);
  }

  const needed = withPrerequisites(old, pinned);
  const carried = [...unmatched].filter(({ id }) => needed.has(id));
  const taken = new Set([...matches.values(), ...carried].map(({ id }) => id));
  const freeId = () => {
    let number = 1;
    while (taken.has(`s${number}`) || revisedIdentity.has(`s${number}`)) number++;
    taken.add(`s${number}`);
    return `s${number}`;
  };
  const renamed = new Map(revised.map(({ id }) => [id, matches.get(id)?.id ?? (taken.has(id) ? freeId() : id)]));

  const steps = revised.map((step) => {
    const match = matches.get(step.id);
    const sameTargets = match && String(match.targets.toSorted()) === String(step.targets.toSorted());
    if (match && (sameTargets || pinned.includes(match.id))) return match;
    const args = mapReferences(step.arguments, (reference) => ({ ...reference, ref: renamed.get(reference.ref) }));
    return { ...step, id: renamed.get(step.id) ?? step.id, arguments: Step.shape.arguments.parse(args) };
  });
  return [...steps, ...carried];
}
