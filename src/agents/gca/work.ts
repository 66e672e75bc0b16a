// The steps of all turns, and what came of them.
import { together, type Node } from '../../graph/graph';
import { recordStep } from '../../operations/acquire';
import { COMPOSITE } from '../../operations/composite';
import { CodeArgs, codeOperation } from '../../operations/sandbox/operation';
import { identities, inOrder, mapReferences, referencesIn, withPrerequisites, type Call } from '../../operations/steps';
import type { Toolbox } from '../../operations/toolbox';
import type { AgentContext } from '../agent';
import { Frames } from './frames';
import { STAGE } from './stages';
import type { Constraint } from './schemas';

export interface Done {
  step: Node<Call>;
  /** Its record, as later steps get it. */
  result: Node;
  /** Why the run cannot go on. */
  halt?: string;
}

/** A composite's values have names of its own, so they could not be put in the reference frame. */
export const solversTools = (tools: Toolbox) =>
  tools.with([
    ...tools.operations.filter(({ name }) => ![COMPOSITE, codeOperation.name].includes(name)),
    codeOperation,
  ]);

const isCode = ({ operation }: Call) => operation === codeOperation.name;

export const codeArgsOf = (step: Call) =>
  isCode(step) ? CodeArgs.safeParse(mapReferences(step.arguments, (to) => to)).data : undefined;

/** With the inputs of `code` as the references that they are. */
export function linked(step: Call): Call {
  const args = codeArgsOf(step);
  return args ? { ...step, arguments: { ...args, inputs: args.inputs.map((ref) => ({ ref })) } } : step;
}

export class Work {
  readonly context: AgentContext;
  readonly frames: Frames | undefined;
  /** The solver's steps, and those that building the reference frame added. */
  private readonly started = new Map<string, { step: Node<Call>; done: Promise<Done> }>();
  /** The solver's, of the turns that have ended. */
  readonly done: Done[] = [];

  constructor(
    context: AgentContext,
    readonly constraint: Node<Constraint> | undefined,
    private readonly perform: (work: Work, step: Node<Call>) => Promise<Done>,
  ) {
    this.context = { ...context, tools: solversTools(context.tools) };
    this.frames = constraint && new Frames(this, constraint);
  }

  /** Runs one turn's steps, each as soon as what it needs is done. */
  async take(steps: readonly Node<Call>[]) {
    const done = await together(steps.map((step) => this.start(step)));
    this.done.push(...done);
    await this.frames?.forgetFailures();
    return done;
  }

  start(step: Node<Call>) {
    // Not at once: it may refer to a step that stands later in its turn.
    const done = Promise.resolve().then(() => this.perform(this, step));
    this.started.set(step.value.id, { step, done });
    return done;
  }

  private get calls() {
    return [...this.started.values()].map(({ step }) => linked(step.value));
  }

  /** By id, what a step refers to. An edit can leave it in a cycle, and then it gets nothing. */
  async neededBy({ value }: Node<Call>) {
    const isStuck = inOrder(this.calls).stuck.some(({ id }) => id === value.id);
    const ids = isStuck ? [] : referencesIn(linked(value).arguments);
    const done = await together(ids.flatMap((id) => this.started.get(id)?.done ?? []));
    return new Map(done.map((one) => [one.step.value.id, one]));
  }

  identityOf({ value }: Node<Call>) {
    return identities(this.calls).get(value.id);
  }

  async acquire(step: Node<Call>): Promise<Done> {
    const needed = new Map([...(await this.neededBy(step))].map(([id, { result }]) => [id, result]));
    const ready = { step, needed, identity: this.identityOf(step), stage: STAGE.perception };
    return { step, result: await recordStep(this.context, step.value, ready) };
  }

  /** Every step that rests on no code, oldest first. So code can wait for them all. */
  perceived() {
    const { calls } = this;
    const restsOnCode = (id: string) => {
      const needed = withPrerequisites(calls, [id]);
      return calls.some((call) => isCode(call) && needed.has(call.id));
    };
    return together([...this.started].flatMap(([id, { done }]) => (restsOnCode(id) ? [] : done)));
  }
}
