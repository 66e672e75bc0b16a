import { Option, type Command } from 'commander';
import type { LabelFlags } from '../labels';
import { subcommand } from './common';
import { withTableChoice } from './reports';

export function labelCommands(retac: Command) {
  withTableChoice(subcommand(retac, 'labels [paths...]', 'report on the labels of evaluations, of runs, or on all'))
    .option('--variant <name>', "only this one of an evaluation's variants")
    .option('--chart <file>', 'also write failures by stage there, as SVG')
    .addOption(
      new Option('--export <format>', 'print the labels instead; "edits" is what eval --edits reads')
        .choices(['jsonl', 'csv', 'edits'])
        .conflicts(['json', 'table', 'chart']),
    )
    .action(async (paths: string[], flags: LabelFlags) => (await import('../labels')).labels(paths, flags));
}
