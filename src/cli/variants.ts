import { Command } from 'commander';
import { inputError, messageOf } from '../errors';
import type { Method } from '../evaluation/running/request';
import { OptionChanges } from '../runs/settings';
import { withAgentOptions } from './commands/common';
import type { AgentFlags } from './flags';
import { optionsIn } from './options';

const OWN = ['agent', 'roleModel', ...Object.keys(OptionChanges.shape)];

/** `NAME: --flag value ...`, with the flags that `retac run` takes. */
export function variantIn(text: string): Method {
  const [name = '', ...rest] = text.split(':');
  const remedy = 'Write a name, a colon and options, such as --variant "strict: --budget 0 --no-audit".';
  if (/^\s*(-|$)|=|\s--/.test(name)) throw inputError(`--variant "${text}" does not begin with a name.`, remedy);
  const command = withAgentOptions(new Command().option('--agent <name>'))
    .helpOption(false)
    .exitOverride()
    .configureOutput({ writeErr: () => undefined });
  try {
    command.parse(rest.join(':').match(/\S+/g) ?? [], { from: 'user' });
  } catch (error) {
    throw inputError(`--variant ${name}: ${messageOf(error).replace(/^error: |\.$/g, '')}.`, remedy);
  }
  const shared = command.options.find(
    (option) => !OWN.includes(option.attributeName()) && command.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (shared)
    throw inputError(`${shared.long ?? ''} is the same for every variant.`, `Move it out of --variant ${name}.`);
  const flags = command.opts<AgentFlags & { agent?: string }>();
  return { name, agent: flags.agent, options: optionsIn(flags) };
}
