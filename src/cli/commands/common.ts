// Options that several commands take.
import { InvalidArgumentError, Option, type Command } from 'commander';

export const subcommand = (parent: Command, usage: string, description: string) =>
  parent.command(usage).description(description).option('--json', 'print one JSON value');

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function whole(value: string) {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

/** The first choice is the default. It is left to the run, so that a rerun keeps what its branch had. */
const oneOf = (flag: string, description: string, ...choices: [string, ...string[]]) =>
  new Option(`${flag} <name>`, `${description} (default: ${choices[0]})`).choices(choices);

export const framesOption = () =>
  new Option('--frames <count>', 'how many frames to sample').argParser(whole).default(32);

export const branchOption = () => new Option('--branch <id>', 'the branch to use (default: the newest)');

/** What a machine lends to operations. None of it is recorded in a run. */
export const withToolOptions = (command: Command) =>
  command
    .addOption(
      new Option('--weights <folder>', 'where weights are kept, instead of the shared cache').env('RETAC_WEIGHTS'),
    )
    .option('--tools <url or command>', 'an MCP server whose tools replace or join the operations')
    .option('--tool-timeout <seconds>', 'how long it may stay silent (default: 300)', whole)
    .optionsGroup('Options:');

export const withOperationOptions = (command: Command) =>
  withToolOptions(
    command
      .optionsGroup('Operations:')
      .addOption(oneOf('--detector', 'what finds objects', 'auto', 'detr', 'owlv2', 'model'))
      .addOption(oneOf('--geometry', 'what gives cameras and depth', 'auto', 'files', 'network', 'colmap'))
      .addOption(oneOf('--preset', '"paper" turns off what the paper lacks', 'full', 'paper'))
      .addOption(oneOf('--precision', "DETR's arithmetic on the processor", 'int8', 'fp32'))
      .addOption(oneOf('--device', 'where networks run', 'auto', 'cpu', 'cuda', 'webgpu', 'dml', 'coreml')),
  );

const withModelOptions = (command: Command) =>
  command
    .optionsGroup('Models:')
    .option(
      '--model <name>',
      'a model, a profile, local[:REPO or FILE] for llama.cpp, or "rules" (the default for a new run)',
    )
    .option('--base-url <url>', 'its OpenAI-compatible endpoint (or OPENAI_BASE_URL); the key is OPENAI_API_KEY')
    .option('--role-model <role=name>', 'a model for one role; repeatable', collect)
    .option('--prompts <folder>', 'your templates (default: .retac/prompts)')
    .optionsGroup('Options:');

export const withAgentOptions = (command: Command) =>
  withOperationOptions(withModelOptions(command))
    .optionsGroup('ReTAC:')
    .option('--budget <count>', 'recovery actions allowed (default: 2)', whole)
    .option('--audit', 'let code check what it can (the default)')
    .option('--no-audit', 'leave every criterion to the model')
    .addOption(oneOf('--route', 'when tools are used', 'residual', 'always', 'never'))
    .addOption(oneOf('--planning', 'what the planner is shown', 'residual', 'general'))
    .addOption(oneOf('--recovery', 'what follows a failed check', 'selective', 'restart', 'reflect'))
    .option('--max-steps <count>', 'the most steps that a plan may have', whole)
    .optionsGroup('GCA:')
    .addOption(oneOf('--constraint', 'how the reference frame is fixed', 'formal', 'prompt', 'none'))
    .option('--formulas', 'give the coder the formula library (the default)')
    .option('--no-formulas', 'withhold it')
    .option('--feedback', 'let the model choose among ambiguous boxes (the default)')
    .option('--no-feedback', 'take the best-scoring box')
    .option('--max-turns <count>', "the solver's turns (default: 15)", whole)
    .optionsGroup('Options:');
