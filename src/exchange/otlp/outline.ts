// Which of a trace's spans are its agent's steps, and what each one follows.
import { groupBy, unique } from '../../lists';
import { brief, count } from '../../text';
import type { Step } from './conventions';

export interface Placed extends Step {
  /** The nearest step around it. */
  within: Placed | undefined;
  /** Those that it links to, or else the step before it, or else the one around it. */
  reads: Placed[];
}

const hasWords = ({ prompt, reply }: Step) => prompt.length + reply.length > 0;

/** Each step after its parent, whatever the clocks of two machines say. A missing or circular parent is dropped. */
function descending(steps: readonly Step[]) {
  const ids = new Set(steps.map(({ span }) => span.id));
  const children = groupBy(steps, ({ span }) => span.parent);
  const parents = new Map<Step, Step | undefined>();
  const isTop = ({ span }: Step) => span.parent === undefined || !ids.has(span.parent);
  for (const top of [...steps.filter(isTop), ...steps]) {
    if (parents.has(top)) continue;
    parents.set(top, undefined);
    const queue = [top];
    for (const parent of queue)
      for (const child of children.get(parent.span.id) ?? []) {
        if (parents.has(child)) continue;
        parents.set(child, parent);
        queue.push(child);
      }
  }
  return parents;
}

/** Frameworks and their clients each report the same model call. The innermost that has its words counts. */
function repeatedCalls(parents: ReadonlyMap<Step, Step | undefined>) {
  const wrapping = new Set<Step | undefined>();
  for (const [step, parent] of [...parents].reverse())
    if (wrapping.has(step) || (step.stage === 'model' && hasWords(step))) wrapping.add(parent);
  const repeated = new Set<Step>();
  const inCall = new Set<Step | undefined>();
  for (const [step, parent] of parents) {
    const isCall = step.stage === 'model';
    if (isCall && (wrapping.has(step) || inCall.has(parent))) repeated.add(step);
    if (inCall.has(parent) ? step.stage !== 'tool' : isCall && !repeated.has(step)) inCall.add(step);
  }
  return repeated;
}

/** The steps in the order that they began. */
export function outlineOf(steps: readonly Step[]) {
  const parents = descending(steps);
  const repeated = repeatedCalls(parents);
  const hasAgent = steps.some(({ stage }) => stage !== 'other');
  const plumbing = new Set(
    steps.filter(({ stage, span }) => hasAgent && stage === 'other' && span.error === undefined),
  );

  const nearest = new Map<Step | undefined, Placed | undefined>();
  const starts = new Map<Step | undefined, number>();
  const placed = new Map<string, Placed>();
  for (const [step, parent] of parents) {
    const start = Math.max(step.span.start, starts.get(parent) ?? 0);
    const within = nearest.get(parent);
    const isKept = !repeated.has(step) && !plumbing.has(step);
    if (isKept) placed.set(step.span.id, { ...step, span: { ...step.span, start }, within, reads: [] });
    starts.set(step, start);
    nearest.set(step, placed.get(step.span.id) ?? within);
  }

  const ordered = [...placed.values()].sort((a, b) => a.span.start - b.span.start);
  const begun = new Set<Placed>();
  const latest = new Map<Placed | undefined, Placed>();
  for (const step of ordered) {
    const linked = step.span.links.flatMap((id) => placed.get(id) ?? []).filter((other) => begun.has(other));
    const sibling = latest.get(step.within);
    // Steps that overlap follow the same thing.
    const before = sibling && (sibling.span.end <= step.span.start ? [sibling] : sibling.reads);
    step.reads = linked.length > 0 ? [...new Set(linked)] : (before ?? (step.within ? [step.within] : []));
    latest.set(step.within, step);
    begun.add(step);
  }

  const orphans = [...parents].filter(([{ span }, parent]) => span.parent !== undefined && !parent).length;
  const examples = unique([...plumbing].map(({ span }) => `"${brief(span.name, 30)}"`)).slice(0, 2);
  const notes = [
    plumbing.size > 0 &&
      `Skipped ${count(plumbing.size, 'span')} with no model, tool, input or output, such as ${examples.join(' and ')}.`,
    repeated.size > 0 && `Skipped ${count(repeated.size, 'span')} that only repeat a model call.`,
    orphans > 0 && `The parent of ${count(orphans, 'span')} is missing.`,
  ];
  return { steps: ordered, notes: notes.filter((note) => note !== false) };
}
