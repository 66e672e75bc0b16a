import type { Command } from 'commander';
import type { BlameFlags, InjectFlags } from '../blame';
import { branchOption, subcommand, whole, withToolOptions } from './common';
import { formatOption, wrongBelowOption } from './reports';

const withExperimentOptions = (command: Command) =>
  withToolOptions(
    command
      .option('--truth <answer>', "the right answer (an evaluation's runs have their own)")
      .addOption(branchOption())
      .option('--variant <name>', 'of an evaluation (default: its first)')
      .addOption(wrongBelowOption())
      .option('--max-calls <count>', 'the most model calls that blame spends on one run (default: 500)', whole)
      .option('--dry-run', 'only say what it would cost')
      .option('--base-url <url>', "the model's endpoint (or OPENAI_BASE_URL)")
      .option('--model <name>', "the run's own; needed only to load a local one"),
  );

export function blameCommands(retac: Command) {
  withExperimentOptions(
    subcommand(retac, 'blame <run|evaluation>', 'find the first error by experiment, and propose a label'),
  ).action(async (path: string, flags: BlameFlags) => (await import('../blame')).blameCommand(path, flags));

  withExperimentOptions(
    subcommand(retac, 'inject <runs|evaluations...>', 'plant faults in right runs, to measure blame and the verifier')
      .requiredOption('--out <folder>', 'where the faulty copies go')
      .option('--failures <count>', 'how many faults must break an answer', whole, 20)
      .option('--seed <number>', 'for the choice of faults', whole, 0)
      .addOption(formatOption()),
  ).action(async (paths: string[], flags: InjectFlags) => (await import('../blame')).injectCommand(paths, flags));
}
