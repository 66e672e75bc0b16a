// A branch's options and templates, from what the user asked for and what the parent had.
import * as z from 'zod';
import type { Agent } from '../agents/agent';
import { PlainOptions, RunOptions } from '../agents/options';
import { rulesOf } from '../agents/registry';
import { inputError } from '../errors';
import { digestOfBytes } from '../graph/digest';
import type { Entry, Header } from '../graph/entries';
import { RULES } from '../models/names';
import { loadTemplates } from '../prompts/files';
import { parseInput } from '../validation';
import { promptFolderOf, type Host } from './host';

const withoutDefaults = Object.fromEntries<z.ZodType>(
  Object.entries(PlainOptions.shape).map(([name, option]) => [name, option.unwrap()]),
) as Record<keyof PlainOptions, z.ZodType> as {
  [Name in keyof PlainOptions]: z.ZodType<PlainOptions[Name], PlainOptions[Name]>;
};

/** Options as users give them: models by name, and only what should change. */
export const OptionChanges = z
  .object({ model: z.string().min(1), roleModels: z.record(z.string(), z.string().min(1)), ...withoutDefaults })
  .partial();
export type OptionChanges = z.infer<typeof OptionChanges>;

type Asked = Pick<Header, 'question' | 'choices'>;

/** Throws if the rules are to answer, and do not know this form of question. */
export function admit(agent: Agent, { model }: RunOptions, { question, choices }: Asked) {
  if (model.name === RULES) rulesOf(agent).admit(question, choices);
}

export function changedOptions(
  host: Host,
  agent: Agent,
  /** Left out when the options are for many questions. */
  asked: Asked | undefined,
  changes: OptionChanges = {},
  base = RunOptions.parse({}),
): RunOptions {
  const {
    model,
    roleModels = {},
    ...plain
  } = parseInput(OptionChanges, changes, 'An option is wrong', 'See "retac run --help".');
  const roles = agent.roles.map(({ name }) => name);
  const unknown = Object.keys(roleModels).find((role) => !roles.includes(role));
  if (unknown !== undefined) throw inputError(`There is no role "${unknown}".`, `The roles are ${roles.join(', ')}.`);

  const { models } = host;
  const options = RunOptions.parse({
    ...base,
    ...Object.fromEntries(Object.entries<unknown>(plain).filter(([, value]) => value !== undefined)),
    model: model === undefined ? models.current(base.model) : models.spec(model),
    roleModels: Object.fromEntries([
      ...Object.entries(base.roleModels).map(([role, spec]) => [role, models.current(spec)] as const),
      ...Object.entries(roleModels).map(([role, name]) => [role, models.spec(name)] as const),
    ]),
  });
  if (asked) admit(agent, options, asked);
  // Throws for an agent that has none, before the roles that do have a model are paid for.
  if ([options.model, ...Object.values(options.roleModels)].some(({ name }) => name === RULES)) rulesOf(agent);
  if (options.detector === 'model' && (options.roleModels.detector ?? options.model).name === RULES) {
    throw inputError(
      'The built-in rules cannot draw boxes.',
      'Choose a model, for all roles or for "detector", or another detector.',
    );
  }
  return options;
}

/** Today's templates, as a branch names them, and as the entries that hold their text. */
export function todaysTemplates(host: Host, agent: Agent) {
  const loaded = Object.entries(loadTemplates(promptFolderOf(host), agent.name, agent.roles));
  return {
    templates: Object.fromEntries(loaded.map(([role, text]) => [role, digestOfBytes(text)])),
    texts: loaded.map(([, text]) => ({ type: 'text', digest: digestOfBytes(text), text }) satisfies Entry),
  };
}
