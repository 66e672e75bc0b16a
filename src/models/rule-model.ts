import { failure } from '../errors';
import type { Model, Question } from './model';
import { RULES } from './names';
import { FREE, type Traffic } from './traffic';

/** Plays an agent's roles from their inputs, with no language model. */
export interface RuleBook {
  /** Raise it when an older reply would now be wrong. That makes the edits of stored runs stale. */
  version: number;
  /** Throws, with the remedy, if the rules do not know this form of question. */
  admit(question: string, choices: readonly string[]): void;
  reply(role: string, inputs: unknown): unknown;
}

export class RuleModel implements Model {
  constructor(
    private readonly book: RuleBook,
    private readonly traffic?: Traffic,
  ) {}

  request({ role, inputs }: Question) {
    const model = { name: RULES, version: this.book.version };
    return { body: { role, model, inputs }, factors: { model: `${RULES} ${model.version}` } };
  }

  async answer<Reply>(question: Question<Reply>) {
    // Reports count these as calls, so a cap on calls does too.
    await this.traffic?.meter(RULES, FREE, () => Promise.resolve({ usage: FREE }));
    const raw = this.book.reply(question.role, question.inputs);
    const accepted = question.accept(raw);
    if ('fault' in accepted) {
      throw failure(
        `The built-in rules cannot give a ${question.role} reply here: ${accepted.fault}.`,
        'Choose a model.',
      );
    }
    const reply = JSON.stringify(raw);
    return { reply: accepted.reply, try: { outcome: 'accepted' as const, reply, usage: FREE, ms: 0 } };
  }
}
