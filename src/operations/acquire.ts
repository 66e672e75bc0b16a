import { getProperty } from 'dot-prop';
import { GIVEN, type Space } from '../geometry/space';
import { digestOf } from '../graph/digest';
import { withEdits } from '../graph/edits';
import { callOne, only, together, type Effect, type Graph, type Node, type Read } from '../graph/graph';
import { unique } from '../lists';
import type { Asker } from '../models/ask';
import { brief } from '../text';
import { spacesAt, spread, type SpreadCall } from './composite';
import { identities, inOrder, mapReferences, referencesIn, type Call } from './steps';
import { errorIn, type Invocation, type Toolbox } from './toolbox';

/** A step's operation, with each reference replaced by what it names. */
export function invocationOf(tools: Toolbox, step: SpreadCall, recordOf: (id: string) => unknown): Invocation {
  let error: string | undefined;
  const spaces: (readonly [ref: string, Space])[] = [];
  const args = mapReferences(step.arguments, ({ ref, field }) => {
    const record = recordOf(ref);
    if (record === undefined) return (error ??= `it needs ${ref}, which is missing or waits for it in turn`);
    if (errorIn(record) !== undefined) return (error ??= `it needs ${ref}, which failed`);
    for (const space of spacesAt(record, field)) {
      // What was worked out from typed numbers alone joins any frame, as they would.
      if (space.coordinate_frame !== GIVEN.coordinate_frame) spaces.push([field ? `${ref}.${field}` : ref, space]);
    }
    const value: unknown = field ? getProperty(record, field) : record;
    // A null, such as an object's first frame where it was not found, is worth exposing, but is no argument.
    if (value === null && step.gathers) return null;
    return value ?? (error ??= `the record of ${ref} has no value at "${field ?? ''}"`);
  });
  if (step.gathers && error === undefined) return { operation: step.operation, args };
  error ??= clashIn(spaces);
  if (error !== undefined) return { operation: step.operation, error };
  const [, space] = spaces[0] ?? [];
  return { ...tools.invocation(step.operation, args), ...(space && { space }) };
}

function clashIn(spaces: readonly (readonly [ref: string, Space])[]) {
  const nameOf = ({ coordinate_frame, units }: Space) => `${coordinate_frame} (${units})`;
  if (new Set(spaces.map(([, space]) => nameOf(space))).size <= 1) return undefined;
  const each = unique(spaces.map(([ref, space]) => `${ref} is in ${nameOf(space)}`));
  return `values from different coordinate frames cannot be combined: ${each.join(', ')}`;
}

export const effectOf = (tools: Toolbox, name: string): Effect<unknown, Invocation> => ({
  name,
  paid: false,
  request(invocations) {
    const body = tools.request(only(invocations));
    const version = 'version' in body ? body.version : null;
    return { body, factors: { "operation's version or settings": digestOf(version).slice(0, 12) } };
  },
  async run(invocations, { node }) {
    const { record, setback } = await tools.run(only(invocations), node);
    return { values: [record], setback };
  },
});

interface Means {
  graph: Graph;
  tools: Toolbox;
  ask: Asker;
}

/**
 * Starts each step as soon as the records that it needs exist. Gives each step's `record/<id>` node.
 * A higher `attempt` runs them all again.
 */
export function acquire<Step extends Call>(means: Means, steps: readonly Node<Step>[], stage: string, attempt = 0) {
  const calls = steps.flatMap((node) => spread(node.value).map((call) => ({ ...call, node })));
  const identity = identities(calls);
  const { ordered, stuck } = inOrder(calls);
  const records = new Map<string, Promise<Node>>();

  async function start(call: (typeof calls)[number]) {
    const waits = referencesIn(call.arguments).map(async (ref) => [ref, await records.get(ref)] as const);
    const needed = new Map(await together(waits));
    return recordStep(means, call, { step: call.node, identity: identity.get(call.id), needed, stage, attempt });
  }

  for (const call of [...ordered, ...stuck]) records.set(call.id, start(call));
  return steps.flatMap((step) => {
    const record = records.get(step.value.id);
    const inner = calls.filter(({ within }) => within === step.value.id).flatMap(({ id }) => records.get(id) ?? []);
    // An inner step that nothing uses must still end before the step does.
    return record ? { step, record: together([...inner, record]).then(() => record) } : [];
  });
}

interface Ready {
  step: Node;
  /** What it does, whatever it is called. */
  identity: unknown;
  /** By step id: what its references name. */
  needed: ReadonlyMap<string, Node | undefined>;
  stage: string;
  attempt?: number;
}

/** Runs one step, after the model's call if its operation needs one. */
export async function recordStep(
  { graph, tools, ask }: Means,
  call: SpreadCall,
  { step, identity, needed, stage, attempt }: Ready,
) {
  const { id, operation, within } = call;
  const invocation = (read: Read) => {
    read(step);
    return invocationOf(tools, call, (ref) => {
      const record = needed.get(ref);
      return record && read(record);
    });
  };
  const consultation = tools.consultation(invocation(({ value }) => value));
  const consulted =
    consultation &&
    (await callOne(
      graph,
      ask.role(consultation.role, (reply) => consultation.faults(reply)),
      {
        id: `${consultation.role.name}/${id}`,
        identity: [consultation.role.name, identity],
        stage,
        attempt,
        kind: 'consultation',
        doing: `Asking the model for ${operation}`,
        inputs(read) {
          invocation(read);
          return consultation.inputs;
        },
        describe: (reply) => ({ summary: consultation.summarize(reply) }),
      },
    ));
  return callOne(graph, effectOf(tools, operation), {
    id: `record/${id}`,
    identity: ['record', identity],
    stage,
    attempt,
    parent: within && `record/${within}`,
    kind: 'record',
    doing: `Running ${operation}`,
    inputs: (read) => ({ ...invocation(read), ...(consulted && { reply: read(consulted) }) }),
    describe(record) {
      const maker = tools.maker(operation, record);
      if (!maker) return { summary: brief(`Failed: ${errorIn(record) ?? ''}`), tone: 'bad' };
      return { summary: brief(maker.summarize(record)), ...maker.draw?.(record) };
    },
    afterEdit(edited, paths) {
      const maker = tools.maker(operation, edited);
      const record = maker?.credit?.(edited, paths) ?? edited;
      const normalized = maker?.normalize?.(record) ?? record;
      // A derived field that the user set stays as set.
      return withEdits(
        normalized,
        paths.map((path) => ({ path, value: getProperty(record, path) })),
      );
    },
  });
}
