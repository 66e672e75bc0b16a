// What blame tries, in dependency order, and the two arms of each experiment.
import { idOf, type Branch, type Visit } from '../../graph/history';
import { dependents, effectsBehind } from '../../graph/lookup';
import { groupBy } from '../../lists';
import { repeatsItself } from '../../models/names';
import type { Change } from '../../runs/change';
import { optionsOf } from '../../runs/execute';

export interface Suspect {
  /** The node that stands for it. */
  node: Visit;
  /** A model's call, an edit in a wrong run, or an edit in a right one. */
  kind: 'call' | 'doubtful edit' | 'correction';
  /** The arm without the suspected fault. Both arms ask everything after it again. */
  mended: Change;
  control: Change;
  /** The calls in one run of both arms, if they go as the branch did. */
  calls: number;
}

/** A branch's model calls, each as its nodes: a stage's criteria count as one. */
export function callsIn({ visits }: Branch) {
  const paid = [...visits.values()].filter(({ effect }) => effect?.paid);
  return [...groupBy(paid, ({ kind, parent, ref }) => (kind === 'verdict' ? parent : undefined) ?? ref).values()];
}

/** The call behind a node goes by its check, or by its evidence if it gave just that: those are what users edit. */
export function standIn(branch: Branch, node: Visit) {
  const [call = node] = effectsBehind(branch, node);
  const [part, ...others] = [...branch.visits.values()].filter(({ from }) => from === call.ref);
  if (part?.kind === 'evidence' && others.length === 0) return part;
  return (call.kind === 'verdict' ? branch.visits.get(call.parent ?? '') : undefined) ?? call;
}

/** `reasoning` for the last round's, and `reasoning@0` for an earlier one. */
export const addressOf = ({ visits }: Branch, { ref }: Visit) =>
  [...visits.values()].findLast(({ id }) => id === idOf(ref))?.ref === ref ? idOf(ref) : ref;

const editedIn = ({ visits }: Branch) => [...visits.values()].filter(({ edited }) => edited);

/** Asking such a call again would drop the edit. */
const holdersOfEdits = (branch: Branch) => editedIn(branch).flatMap((visit) => effectsBehind(branch, visit));

/** The changes that ask again all that rests on `roots`, with and without the roots themselves. */
export function redrawing(branch: Branch, roots: readonly Visit[]) {
  const reached = dependents(
    branch,
    roots.map(({ ref }) => ref),
  );
  const holders = holdersOfEdits(branch);
  const calls = callsIn(branch);
  const after = calls.flat().filter((node) => reached.has(node.ref) && ![...roots, ...holders].includes(node));
  const asking = (again: readonly Visit[]): Change => ({
    branch: branch.id,
    redrawExcept: calls.flat().flatMap((node) => (node.effect && !again.includes(node) ? node.effect.slot : [])),
  });
  return {
    including: asking([...roots, ...after]),
    after: asking(after),
    callsAfter: calls.filter((nodes) => nodes.some((node) => after.includes(node))).length,
  };
}

function editAsSuspect(branch: Branch, node: Visit, kind: Suspect['kind']): Suspect {
  const { after: kept, callsAfter } = redrawing(branch, [node]);
  const released = { ...kept, release: [node.ref] };
  const [mended, control] = kind === 'correction' ? [kept, released] : [released, kept];
  return { node, kind, mended, control, calls: 2 * callsAfter };
}

/** In a branch that is right, the only question is which edit made it so. */
export const correctionsIn = (branch: Branch) =>
  editedIn(branch).map((node) => editAsSuspect(branch, node, 'correction'));

/** `fixed` counts the calls that are left out because they would only give the same reply again. */
export function suspectsIn(branch: Branch) {
  const { model, roleModels } = optionsOf(branch);
  const holders = holdersOfEdits(branch);
  const calls = callsIn(branch).filter((nodes) => !nodes.some((node) => holders.includes(node)));
  const varied = calls.filter(([call]) => !repeatsItself(roleModels[call?.effect?.name ?? ''] ?? model));
  const suspects = [...branch.visits.values()].flatMap((visit): Suspect[] => {
    if (visit.edited) return [editAsSuspect(branch, visit, 'doubtful edit')];
    const nodes = varied.find(([first]) => first === visit);
    if (!nodes) return [];
    const { including: mended, after: control, callsAfter } = redrawing(branch, nodes);
    return [{ node: standIn(branch, visit), kind: 'call', mended, control, calls: 2 * callsAfter + 1 }];
  });
  return { suspects, fixed: calls.length - varied.length };
}
