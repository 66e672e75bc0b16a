import { InvalidArgumentError, Option, type Command } from 'commander';
import type { EvalFlags } from '../evaluating';
import type { WorkerFlags } from '../working';
import { collect, framesOption, subcommand, whole, withAgentOptions, withToolOptions } from './common';
import { wrongBelowOption } from './reports';

function decimal(value: string) {
  if (!/^\d*\.?\d+$/.test(value)) throw new InvalidArgumentError('Give a number, such as 2.50.');
  return Number(value);
}

const concurrencyOption = () =>
  new Option('--concurrency <count>', 'the most questions, and requests, at once (default: 8)').argParser(whole);

export function evaluatingCommands(retac: Command) {
  withAgentOptions(
    subcommand(retac, 'eval <benchmark>', 'run a benchmark or your own table; the same --out resumes')
      .requiredOption('--data <path>', "the benchmark's file or folder")
      .option('--media <folder>', 'its videos and images (default: beside the data)')
      .requiredOption('--out <folder>', 'where the runs and results go')
      .option('--agent <name>', 'the agent', 'retac')
      .addOption(framesOption())
      .option('--trials <count>', 'ask each question this often (default: 1)', whole)
      .addOption(wrongBelowOption())
      .optionsGroup('Questions:')
      .option('--task <name>', 'only this task; repeatable', collect)
      .option('--ids <file>', 'only these, one id a line')
      .addOption(new Option('--split <name>', 'a fifth of the scenes, or the rest').choices(['dev', 'test']))
      .option('--sample <count>', 'this many, stratified by task', whole)
      .option('--seed <number>', 'for --sample (default: 0)', whole)
      .optionsGroup('Experiments:')
      .addOption(new Option('--ablation <paper>', "the rows of a paper's ablation").choices(['retac', 'gca']))
      .option('--variant <name:options>', 'a row of your own, such as "strict: --budget 0"; repeatable', collect)
      .option('--edits <file>', "corrections to apply, which make the scores an oracle's")
      .option('--reuse <folder>', "pay only for calls that differ from that evaluation's")
      .option('--dry-run', 'only say what would run')
      .optionsGroup('Limits:')
      .addOption(concurrencyOption())
      .option('--cap-calls <count>', 'the most model calls, over all commands on this folder', whole)
      .option('--cap-tokens <count>', 'the most tokens', whole)
      .option('--cap-dollars <amount>', "the most money, at the profile's prices", decimal)
      .option('--queue <url>', 'leave the questions to "retac worker" commands, through this Redis'),
  ).action(async (benchmark: string, flags: EvalFlags) =>
    (await import('../evaluating')).evalCommand(benchmark, flags),
  );

  withToolOptions(
    subcommand(retac, 'worker', "answer an evaluation's questions from a queue; start it in the shared folder")
      .requiredOption('--queue <url>', 'the Redis that "retac eval --queue" was given')
      .option('--base-url <url>', "this machine's endpoint (or OPENAI_BASE_URL); the key is OPENAI_API_KEY")
      .option('--model <local:...>', 'a local model that evaluations may have this machine load')
      .addOption(concurrencyOption()),
  ).action(async (flags: WorkerFlags) => (await import('../working')).worker(flags));
}
