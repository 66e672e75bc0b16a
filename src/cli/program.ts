// Names and help only. Each command loads its code when it is called, which keeps `--help` and `show` quick.
import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import type { EditFlags, FramesFlags, OpFlags, RerunFlags, RunFlags, ShowFlags } from './flags';

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

function whole(value: string) {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

const framesOption = () => new Option('--frames <count>', 'how many frames to sample').argParser(whole).default(32);

const withOperationOptions = (command: Command) =>
  command
    .addOption(
      new Option('--detector <name>', 'what finds objects (default: auto)').choices(['auto', 'detr', 'owlv2', 'model']),
    )
    .addOption(
      new Option('--precision <name>', "DETR's arithmetic on the processor (default: int8)").choices(['int8', 'fp32']),
    )
    .addOption(
      new Option('--device <name>', 'where detectors run (default: auto)').choices([
        'auto',
        'cpu',
        'cuda',
        'webgpu',
        'dml',
        'coreml',
      ]),
    )
    .addOption(
      new Option('--weights <folder>', 'where detector weights are kept, instead of the shared cache').env(
        'RETAC_WEIGHTS',
      ),
    )
    .option('--tools <url or command>', 'an MCP server whose tools replace or join the operations')
    .option('--tool-timeout <seconds>', 'how long it may stay silent (default: 300)', whole);

const withAgentOptions = (command: Command) =>
  withOperationOptions(
    command
      .option(
        '--model <name>',
        'a model, a profile, local[:REPO or FILE] for llama.cpp, or "rules" (the default for a new run)',
      )
      .option('--base-url <url>', 'its OpenAI-compatible endpoint (or OPENAI_BASE_URL); the key is OPENAI_API_KEY')
      .option('--role-model <role=name>', 'a model for one role; repeatable', collect)
      .option('--prompts <folder>', 'your templates (default: .retac/prompts)')
      .option('--budget <count>', 'recovery actions allowed (default: 2)', whole)
      .option('--audit', 'let code check what it can (the default)')
      .option('--no-audit', 'leave every criterion to the model'),
  );

export function program() {
  const retac = new Command('retac')
    .description('Run and debug spatial-reasoning agents.')
    .version(version)
    .showHelpAfterError('Add --help for the usage.')
    .exitOverride();
  const command = (usage: string, description: string) =>
    retac.command(usage).description(description).option('--json', 'print one JSON value');
  const branchOption = () => new Option('--branch <id>', 'the branch to use (default: the newest)');

  withAgentOptions(
    command('run <media...>', 'answer a question about a video, a folder of images or several images')
      .requiredOption('--question <text>', 'what to ask')
      .option('--choice <text>', 'a possible answer, lettered A, B, ...; repeatable', collect)
      .option('--agent <name>', 'the agent', 'retac')
      .addOption(framesOption())
      .option('--out <file>', 'the run file to create (default: a new one in .retac/runs)'),
  ).action(async (media: string[], flags: RunFlags) => (await import('./running')).run(media, flags));

  command('show <run>', 'print a run, or one of its nodes')
    .option('--node <id>', 'a node, such as evidence/s1.1 or reasoning@0')
    .addOption(branchOption())
    .action(async (file: string, flags: ShowFlags) => (await import('./show')).show(file, flags));

  withAgentOptions(
    command('edit <run> <node>', 'edit a node on a new branch, and recompute what depends on it')
      .option('--set <path=json...>', 'a new value, such as value=4 or claim=\'"In frame 4"\'; repeatable')
      .option('--release', "drop the node's edits")
      .option('--dry-run', 'only say what would run')
      .addOption(branchOption()),
  ).action(async (file: string, node: string, flags: EditFlags) => (await import('./running')).edit(file, node, flags));

  withAgentOptions(
    command('rerun <run>', "replay with today's prompts on a new branch, or resume an unfinished one")
      .option('--retake <node[=model]>', 'ask this call again, with another model if one is named; repeatable', collect)
      .option('--times <count>', 'try the retaken call, or else the whole run, this often and print the spread', whole)
      .option('--dry-run', 'only say what would run')
      .addOption(branchOption()),
  ).action(async (file: string, flags: RerunFlags) => (await import('./running')).rerun(file, flags));

  command('prompts', 'write the default templates, to edit; files that exist are kept')
    .option('--out <folder>', 'where', '.retac/prompts')
    .action(async (flags: { out: string; json?: boolean }) => (await import('./prompts')).prompts(flags));

  command('frames <media...>', 'write the sampled frames')
    .addOption(framesOption())
    .requiredOption('--out <folder>', 'where')
    .action(async (media: string[], flags: FramesFlags) => (await import('./frames')).frames(media, flags));

  withOperationOptions(
    command('op [words...]', 'run an operation, or the steps of a plan, with no model')
      .usage('NAME MEDIA... [--args JSON] | --plan FILE MEDIA... | --list')
      .option('--args <json>', "the operation's arguments")
      .option('--plan <file>', "a planner's reply")
      .option('--list', 'describe the operations')
      .addOption(framesOption()),
  ).action(async (words: string[], flags: OpFlags) => (await import('./op')).op(words, flags));

  return retac;
}
