import { inputError } from '../errors';
import { OptionChanges } from '../runs/settings';
import { parseInput } from '../validation';
import type { AgentFlags } from './flags';
import { splitPair } from './terminal';

/** The run's options among a command's flags. */
export function optionsIn(flags: AgentFlags) {
  const roleModels = (flags.roleModel ?? []).map((pair) => {
    const [role, name] = splitPair(pair);
    if (!name) throw inputError(`--role-model ${pair} names no model.`, 'Write ROLE=NAME.');
    return [role, name] as const;
  });
  const given = { ...flags, roleModels: Object.fromEntries(roleModels) };
  return parseInput(OptionChanges, given, 'An option is wrong', 'Add --help for the usage.');
}
