import { InvalidArgumentError, Option, type Command } from 'commander';
import type { CompareFlags, ReportFlags, ScoreFlags } from '../reports';
import { collect, subcommand } from './common';

function fraction(value: string) {
  if (!/^(0?\.\d+|[01](\.0*)?)$/.test(value)) throw new InvalidArgumentError('Give a number from 0 to 1.');
  return Number(value);
}

export const wrongBelowOption = () =>
  new Option('--wrong-below <score>', 'a number is wrong when its score is under this (default: 0.5)').argParser(
    fraction,
  );

export const formatOption = () =>
  new Option('--format <name>', 'how tables are written')
    .choices(['text', 'csv', 'markdown', 'latex', 'json'])
    .default('text');

export const withTableChoice = (command: Command) =>
  command
    .addOption(formatOption())
    .option('--table <name>', 'only this table; repeatable. CSV has the first unless told', collect);

const withTableOptions = (command: Command) =>
  withTableChoice(command).option('--no-intervals', 'leave the intervals out').addOption(wrongBelowOption());

export function reportCommands(retac: Command) {
  subcommand(retac, 'score <benchmark>', 'score saved predictions')
    .requiredOption('--predictions <files...>', 'an evaluation, an lmms-eval log, or rows with a "prediction" column')
    .action(async (name: string, flags: ScoreFlags) => (await import('../reports')).score(name, flags));

  withTableOptions(subcommand(retac, 'report <evaluations...>', "print the papers' tables: models by methods by tasks"))
    .option('--charts <folder>', 'also write the charts there, as SVG')
    .action(async (folders: string[], flags: ReportFlags) => (await import('../reports')).report(folders, flags));

  withTableOptions(subcommand(retac, 'compare <before> <after>', 'pair two evaluations by question'))
    .option('--before <variant>', "the first one's variant (default: each against its namesake)")
    .option('--after <variant>', "the second one's variant")
    .action(async (before: string, after: string, flags: CompareFlags) =>
      (await import('../reports')).compare(before, after, flags),
    );
}
