import * as z from 'zod';
import type { Header } from '../graph/entries';
import type { RoleInputs } from '../models/role';
import { letter } from '../text';

export const Asked = z.object({
  question: z.string().describe('The question, as the user asked it'),
  choices: z.array(z.object({ letter: z.string(), text: z.string() })).describe('Empty if the answer is a value'),
});
export type Asked = z.infer<typeof Asked>;

export class Task {
  readonly asked: Asked;
  readonly frames: RoleInputs['frames'];

  constructor({ question, choices, sampling }: Header) {
    this.asked = { question, choices: choices.map((text, index) => ({ letter: letter(index), text })) };
    this.frames = sampling.frames.map(({ id, time }) => ({ id, time }));
  }

  framesOf(ids: readonly number[]) {
    return this.frames.filter(({ id }) => ids.includes(id));
  }

  /** A candidate as an answer: a choice's letter (from "c", "(C)" or "C. stool" too), or the value. Else null. */
  answerIn(candidate: string | null) {
    const text = candidate?.trim() ?? '';
    if (this.asked.choices.length === 0) return text || null;
    const [, initial = '', rest = ''] = /^\(?([a-z])(?:[).:]\s*|\s+|$)(.*)$/is.exec(text) ?? [];
    const choice = this.asked.choices.find((one) => one.letter === initial.toUpperCase());
    return choice && ['', choice.text.toLowerCase()].includes(rest.toLowerCase()) ? choice.letter : null;
  }

  answerFaults({ candidate_answer }: { candidate_answer: string | null }) {
    const isUsable = !candidate_answer?.trim() || this.answerIn(candidate_answer) !== null;
    return isUsable ? [] : ["candidate_answer must be a choice's letter"];
  }

  /** "C stool" for C. */
  spell(answer: string) {
    const choice = this.asked.choices.find((one) => one.letter === answer);
    return choice ? `${answer} ${choice.text}` : answer;
  }
}
