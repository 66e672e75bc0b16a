import { failure } from '../errors';
import type { Model, Question } from './model';
import { RULES } from './spec';

/** Plays an agent's roles from their inputs, with no language model. */
export interface RuleBook {
  /** Raise it when a reply changes, so that no older reply is reused. */
  version: number;
  /** Throws, with the remedy, if the rules do not know this form of question. */
  admit(question: string, choices: readonly string[]): void;
  reply(role: string, inputs: unknown): unknown;
}

export class RuleModel implements Model {
  constructor(private readonly book: RuleBook) {}

  request({ role, inputs }: Question) {
    const model = { name: RULES, version: this.book.version };
    return { body: { role, model, inputs }, factors: { model: `${RULES} ${model.version}` } };
  }

  answer<Reply>(question: Question<Reply>) {
    const raw = this.book.reply(question.role, question.inputs);
    const accepted = question.accept(raw);
    if ('fault' in accepted) {
      throw failure(
        `The built-in rules cannot give a ${question.role} reply here: ${accepted.fault}.`,
        'Choose a model.',
      );
    }
    const usage = { input: 0, cached: 0, output: 0, dollars: null };
    const reply = JSON.stringify(raw);
    return Promise.resolve({ reply: accepted.reply, try: { outcome: 'accepted' as const, reply, usage, ms: 0 } });
  }
}
