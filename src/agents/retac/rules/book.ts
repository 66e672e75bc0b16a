import { inputError } from '../../../errors';
import type { Role, RoleInputs } from '../../../models/role';
import type { RuleBook } from '../../../models/rule-model';
import * as roles from '../roles';
import { plan, readRecord, requirementsOf } from './acquiring';
import { checkPerception, checkPlan, checkReasoning } from './checking';
import { parseMeasurement } from './measurement';
import { parseQuestion } from './question';
import { reasonAbout } from './reasoning';

const plays = <In extends RoleInputs, Reply>(role: Role<In, Reply>, reply: (inputs: In) => Reply) =>
  [role.name, (inputs: unknown): unknown => reply(role.inputs.parse(inputs))] as const;

const REPLIES = new Map([
  plays(roles.native, requirementsOf),
  plays(roles.planner, plan),
  plays(roles.perceiver, readRecord),
  plays(roles.reasoner, reasonAbout),
  plays(roles.planCheck, checkPlan),
  plays(roles.perceptionCheck, checkPerception),
  plays(roles.reasonCheck, checkReasoning),
]);

export const ruleBook: RuleBook = {
  version: 1,
  admit(question, choices) {
    const asked = { question, choices: choices.map((text) => ({ letter: '', text })) };
    if (parseQuestion(asked) ?? parseMeasurement(asked)) return;
    throw inputError(
      'The built-in rules answer only about the order in which objects appear, their number, size, distance and ' +
        'direction, and the size of the room, as in "How many chairs are there?" or "How far is the sofa from the tv?".',
      'For any other question choose a model: --model NAME --base-url URL, or "ReTAC: Choose Model" in the editor.',
    );
  },
  reply: (role, inputs) => REPLIES.get(role)?.(inputs),
};
