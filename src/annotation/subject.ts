import { inputError } from '../errors';
import { digestOf } from '../graph/digest';
import type { Header } from '../graph/entries';
import { idOf, type Branch, type History, type Visit } from '../graph/history';
import { findVisit } from '../graph/lookup';
import { groupBy } from '../lists';
import type { Label, Subject, Target } from './label';

/** Names a run wherever its file is. A trace is the same run however often it is imported. */
export function runIdentity({ id, imported, created, agent, question, choices, sampling, trial }: Header) {
  // Labels hold this digest, so what goes into it can never change.
  return digestOf(imported ?? id ?? [created, agent, question, choices, sampling.fingerprint, trial]);
}

export function subjectOf({ header }: History, branch: Branch, { node, frame: frameId, box }: Target): Subject {
  const visit = node === undefined ? undefined : findVisit(branch, node);
  const frame = header.sampling.frames.find(({ id }) => id === frameId);
  if (!frame && (frameId !== undefined || box))
    throw inputError(`This run has no frame ${frameId ?? 'for that box'}.`, 'Name one of its frames.');
  return {
    run: runIdentity(header),
    node: visit && { ref: visit.ref, key: visit.key, value: digestOf(visit.value) },
    frame: frame && { id: frame.id, digest: frame.digest },
    box,
  };
}

/** Equal for the same content, whichever round or branch it was seen in. */
export const contentOf = ({ run, node, frame, box }: Subject) =>
  JSON.stringify([run, node && [idOf(node.ref), node.key, node.value], frame?.id, frame?.digest, box]);

export interface PlacedLabel extends Label {
  /** Where it is in this branch. Absent if the branch does not hold what was labelled: it was edited, or ran again. */
  target?: Target;
}

/** This run's labels, each with its place in the branch. */
export function placeLabels({ header }: History, branch: Branch, labels: readonly Label[]): PlacedLabel[] {
  const run = runIdentity(header);
  const byKey = groupBy(branch.visits.values(), ({ key }) => key);
  return labels
    .filter(({ subject }) => subject.run === run)
    .map((label) => {
      const { node, frame, box } = label.subject;
      const visit = node && holderOf(node, byKey.get(node.key) ?? []);
      const shown = header.sampling.frames.some(({ id, digest }) => id === frame?.id && digest === frame.digest);
      if ((node && !visit) || (frame && !shown)) return label;
      return { ...label, target: { node: visit?.ref, frame: frame?.id, box } };
    });
}

/** Two steps with one operation and arguments share a key, and a new plan may rename a step. */
function holderOf({ ref, value }: NonNullable<Subject['node']>, visits: readonly Visit[]) {
  const same = visits.filter((visit) => digestOf(visit.value) === value);
  return same.find((visit) => visit.ref === ref) ?? same.find(({ id }) => id === idOf(ref)) ?? same[0];
}
