import type { Command } from 'commander';
import type { FramesFlags, OpFlags } from '../flags';
import { framesOption, subcommand, withOperationOptions } from './common';

export function operationCommands(retac: Command) {
  subcommand(retac, 'frames <media...>', 'write the sampled frames')
    .addOption(framesOption())
    .requiredOption('--out <folder>', 'where')
    .action(async (media: string[], flags: FramesFlags) => (await import('../frames')).frames(media, flags));

  withOperationOptions(
    subcommand(retac, 'op [words...]', 'run an operation, or the steps of a plan, with no model')
      .usage('NAME MEDIA... [--args JSON] | --plan FILE MEDIA... | --list')
      .option('--args <json>', "the operation's arguments")
      .option('--plan <file>', "a planner's reply")
      .option('--list', 'describe the operations')
      .addOption(framesOption()),
  ).action(async (words: string[], flags: OpFlags) => (await import('../op')).op(words, flags));
}
