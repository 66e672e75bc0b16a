// Operations on their own, with no model and no run file.
import * as z from 'zod';
import { PlainOptions } from '../agents/options';
import { AGENT_OPERATIONS } from '../agents/registry';
import { inputError } from '../errors';
import { invocationOf } from '../operations/acquire';
import { spread } from '../operations/composite';
import type { OperationSettings } from '../operations/operation';
import { operationsFor } from '../operations/registry';
import { Call, inOrder } from '../operations/steps';
import { Toolbox } from '../operations/toolbox';
import { parseInput } from '../validation';
import type { RunHooks } from './execute';
import { loadFrames } from './frames';
import { storeOf, type Host } from './host';
import type { OptionChanges } from './settings';
import { todaysTools } from './tools';

export const Steps = z.object({ steps: z.array(Call).max(1000) });

export interface Operating {
  media: string[];
  frames: number;
  steps: Call[];
  options: Pick<OptionChanges, keyof OperationSettings & keyof OptionChanges>;
}

export const operationsOf = async (
  host: Host,
  { detector, preset }: Pick<OperationSettings, 'detector' | 'preset'>,
  signal?: AbortSignal,
) =>
  operationsFor({ detector, preset, tools: await todaysTools(host, undefined, signal) }, host.tools, AGENT_OPERATIONS);

/** Each step's record by its id, and what the surroundings withheld. */
export async function operate(
  host: Host,
  { media, frames: count, steps, options }: Operating,
  { signal, onProgress }: RunHooks = {},
) {
  const settings = parseInput(PlainOptions, options, 'An option is wrong', 'See "retac op --help".');
  if (settings.detector === 'model')
    throw inputError('No language model takes part here.', 'Choose another detector, or use "retac run".');
  const context = { store: storeOf(host), worker: host.worker, signal, report: onProgress };
  const { frames, fingerprint, warnings } = await loadFrames(media, count, context);
  const tools = new Toolbox(
    await operationsOf(host, settings, signal),
    { ...context, frames, media: { paths: () => media, fingerprint }, settings, modelFolder: host.modelFolder },
    () => (progress) => onProgress?.(progress),
  );
  const faults = tools.faults(steps);
  if (faults.length > 0)
    throw inputError(`This cannot run: ${faults.join('; ')}.`, '"retac op --list" shows each operation\'s arguments.');
  const needy = steps.find(({ operation }) => tools.find(operation)?.consult !== undefined);
  if (needy)
    throw inputError(
      `${needy.operation} asks a language model, and none takes part here.`,
      'Use "retac run", or replace it with a tool of yours (--tools).',
    );

  const records = new Map<string, unknown>(steps.map(({ id }) => [id, undefined]));
  const setbacks: string[] = [];
  for (const step of inOrder(steps.flatMap(spread)).ordered) {
    const { record, setback } = await tools.run(
      invocationOf(tools, step, (id) => records.get(id)),
      step.id,
    );
    records.set(step.id, record);
    if (setback !== undefined) setbacks.push(setback);
  }
  return { records, warnings, setbacks };
}
