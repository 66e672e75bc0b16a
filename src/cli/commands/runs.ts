import type { Command } from 'commander';
import type { EditFlags, RerunFlags, RunFlags, ShowFlags } from '../flags';
import { branchOption, collect, framesOption, subcommand, whole, withAgentOptions } from './common';

export function runCommands(retac: Command) {
  withAgentOptions(
    subcommand(retac, 'run <media...>', 'answer a question about a video, a folder of images or several images')
      .requiredOption('--question <text>', 'what to ask')
      .option('--choice <text>', 'a possible answer, lettered A, B, ...; repeatable', collect)
      .option('--agent <name>', 'the agent', 'retac')
      .addOption(framesOption())
      .option('--out <file>', 'the run file to create (default: a new one in .retac/runs)'),
  ).action(async (media: string[], flags: RunFlags) => (await import('../running')).run(media, flags));

  subcommand(retac, 'show <run>', 'print a run, or one of its nodes')
    .option('--node <id>', 'a node, such as evidence/s1.1 or reasoning@0')
    .addOption(branchOption())
    .action(async (file: string, flags: ShowFlags) => (await import('../show')).show(file, flags));

  withAgentOptions(
    subcommand(retac, 'edit <run> <node>', 'edit a node on a new branch, and recompute what depends on it')
      .option('--set <path=json...>', 'a new value, such as value=4 or claim=\'"In frame 4"\'; repeatable')
      .option('--release', "drop the node's edits")
      .option('--dry-run', 'only say what would run')
      .addOption(branchOption()),
  ).action(async (file: string, node: string, flags: EditFlags) =>
    (await import('../running')).edit(file, node, flags),
  );

  withAgentOptions(
    subcommand(retac, 'rerun <run>', "replay with today's prompts on a new branch, or resume an unfinished one")
      .option('--retake <node[=model]>', 'ask this call again, with another model if one is named; repeatable', collect)
      .option('--times <count>', 'try the retaken call, or else the whole run, this often and print the spread', whole)
      .option('--dry-run', 'only say what would run')
      .addOption(branchOption()),
  ).action(async (file: string, flags: RerunFlags) => (await import('../running')).rerun(file, flags));

  subcommand(retac, 'prompts', 'write the default templates, to edit; files that exist are kept')
    .option('--out <folder>', 'where', '.retac/prompts')
    .action(async (flags: { out: string; json?: boolean }) => (await import('../prompts')).prompts(flags));
}
