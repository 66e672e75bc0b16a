// Steps of a plan, and the references between them.
import * as z from 'zod';
import { digestOf } from '../graph/digest';

/** Ids become parts of node ids, so they hold no separator. */
export const Id = z.string().regex(/^[\w-]{1,40}$/, 'expected a short id of letters and digits, such as s1');

export const Call = z.object({ id: Id, operation: z.string(), arguments: z.record(z.string(), z.unknown()) });
export type Call = z.infer<typeof Call>;

/** An argument taken from an earlier step's record. */
export const Reference = z.strictObject({ ref: z.string(), field: z.string().nullish() });
export type Reference = z.infer<typeof Reference>;

const InnerSteps = z.array(z.object({ id: z.string() }));

/** Replaces references to other steps. Those among a composite's inner steps are its own affair, and stay. */
export function mapReferences(value: unknown, replace: (reference: Reference) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapReferences(item, replace));
  if (typeof value !== 'object' || value === null) return value;
  const reference = 'ref' in value ? Reference.safeParse(value).data : undefined;
  if (reference) return replace(reference);
  const inner = 'operations' in value ? InnerSteps.safeParse(value.operations).data : undefined;
  const scoped = inner ? (to: Reference) => (inner.some(({ id }) => id === to.ref) ? to : replace(to)) : replace;
  // A null argument takes its default, just as one that is left out.
  const given = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(given.map(([name, item]) => [name, mapReferences(item, scoped)]));
}

export function referencesIn(value: unknown) {
  const ids = new Set<string>();
  mapReferences(value, ({ ref }) => ids.add(ref));
  return [...ids];
}

/** Steps after those that they refer to. `stuck` ones are in a cycle, or refer to a step that does not exist. */
export function inOrder<Step extends Call>(steps: readonly Step[]) {
  const ordered = new Map<string, Step>();
  let stuck = [...steps];
  for (;;) {
    const ready = stuck.filter((step) => referencesIn(step.arguments).every((id) => ordered.has(id)));
    if (ready.length === 0) return { ordered: [...ordered.values()], stuck };
    for (const step of ready) ordered.set(step.id, step);
    stuck = stuck.filter((step) => !ready.includes(step));
  }
}

/** By step id: a digest of what the step does, whatever the plan calls it and its prerequisites. */
export function identities(steps: readonly Call[]) {
  const found = new Map<string, string>();
  const { ordered, stuck } = inOrder(steps);
  for (const step of [...ordered, ...stuck]) {
    const args = mapReferences(step.arguments, ({ ref, field }) => ({
      ref: found.get(ref) ?? ref,
      field: field ?? null,
    }));
    found.set(step.id, digestOf([step.operation, args]));
  }
  return found;
}

/** The ids, and those of every step that they need. */
export function withPrerequisites(steps: readonly Call[], ids: Iterable<string>) {
  const needed = new Set(ids);
  for (const id of needed)
    for (const ref of referencesIn(steps.find((step) => step.id === id)?.arguments)) needed.add(ref);
  return needed;
}

export const repeatedIds = (items: readonly { id: string }[]) =>
  items
    .filter(({ id }, index) => items.findIndex((other) => other.id === id) < index)
    .map(({ id }) => `the id ${id} is used twice`);

/** Arguments or a record that name frames. */
export const FrameIds = z.object({ frame_ids: z.array(z.int()) });

export const unknownFrames = (ids: readonly number[], frameCount: number) =>
  ids.filter((id) => id < 1 || id > frameCount).map((id) => `there is no frame ${id} (frames are 1 to ${frameCount})`);
