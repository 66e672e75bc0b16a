import { Option, type Command } from 'commander';
import type { ExportFlags, ImportFlags } from '../exchange';
import { branchOption, subcommand } from './common';

export function exchangeCommands(retac: Command) {
  subcommand(retac, 'export <run>', 'write a run for others, without keys or paths')
    .addOption(
      new Option('--format <name>', 'a trace, one page, or a zip that "retac import" opens')
        .choices(['otlp', 'html', 'bundle'])
        .makeOptionMandatory(),
    )
    .option('--out <file>', 'where; a trace is JSON, or protobuf if this ends in .pb')
    .addOption(new Option('--collector <url>', 'send the trace to this OTLP collector instead').conflicts('out'))
    .addOption(branchOption())
    .option('--force', 'replace the file if it exists')
    .action(async (file: string, flags: ExportFlags) => (await import('../exchange')).exportTo(file, flags));

  subcommand(retac, 'import <file>', "make runs from a bundle, or from another agent's OTLP traces")
    .option('--out <folder>', 'where', '.retac/runs')
    .action(async (file: string, flags: ImportFlags) => (await import('../exchange')).importFrom(file, flags));
}
