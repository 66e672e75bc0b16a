import type { Frame } from '../frame';
import { only, type Effect } from '../graph/graph';
import { describeIssues, jsonSchemaOf } from '../validation';
import type { Model, Question } from './model';
import type { Role, RoleInputs } from './role';

export interface Cast {
  /** The model that plays a role. `using` is a retake's choice of another. */
  modelFor(role: string, using: unknown): Model;
  templates: Record<string, string>;
  frames: readonly Frame[];
}

export interface Sharing<In, Reply, T> {
  /** The inputs of one call that asks for all of these. */
  merge(inputs: In[]): In;
  /** Each member's share of the reply. */
  split(reply: Reply, inputs: In[]): T[];
}

/** Turns roles into effects of the graph. */
export class Asker {
  constructor(private readonly cast: Cast) {}

  /** `faults` finds what a schema cannot, such as an unknown frame. A faulty reply is asked for again. */
  role<In extends RoleInputs, Reply>(role: Role<In, Reply>, faults: (reply: Reply, inputs: In) => string[] = () => []) {
    return this.shared<In, Reply, Reply>(role, { merge: only, split: (reply) => [reply] }, faults);
  }

  shared<In extends RoleInputs, Reply, T>(
    role: Role<In, Reply>,
    sharing: Sharing<In, Reply, T>,
    faults: (reply: Reply, inputs: In) => string[] = () => [],
  ): Effect<T, In> {
    const { cast } = this;
    const question = (members: In[]): Question<Reply> => {
      const inputs = sharing.merge(members);
      return {
        role: role.name,
        inputs,
        frames: cast.frames.flatMap((frame) => {
          const shown = inputs.frames.find(({ id }) => id === frame.id);
          // A plain frame stays the same object, by which its encoding is found again.
          return shown?.marking ? { ...frame, marking: shown.marking } : shown ? frame : [];
        }),
        template: cast.templates[role.name] ?? role.template,
        replySchema: jsonSchemaOf(role.reply, 'output'),
        accept(raw) {
          const parsed = role.reply.safeParse(raw);
          if (!parsed.success) return { fault: describeIssues(parsed.error) };
          const found = faults(parsed.data, inputs);
          return found.length > 0 ? { fault: found.slice(0, 5).join('; ') } : { reply: parsed.data };
        },
      };
    };
    return {
      name: role.name,
      paid: true,
      request: (members, using) => cast.modelFor(role.name, using).request(question(members)),
      async run(members, context) {
        const answer = await cast.modelFor(role.name, context.using).answer(question(members), context);
        return { values: sharing.split(answer.reply, members), try: answer.try };
      },
    };
  }
}
