// What a debugging session is asked to step through.
import * as z from 'zod';
import { parseInput } from '../../validation';
import { OptionChanges } from '../settings';
import { Asking } from '../start';

const Path = z.string().min(1, 'it is empty');
const Saved = z.object({ run: Path, branch: z.string().optional() });
const Launching = OptionChanges.extend({ stopOnEntry: z.boolean().default(true), noDebug: z.boolean().default(false) });
const Question = Asking.omit({ options: true }).extend({
  media: z.union([Path.transform((path) => [path]), z.array(Path).min(1)], 'name a video, or give "run" instead'),
});

export type Target = { stopOnEntry: boolean; noDebug: boolean } & (
  | ({ kind: 'saved' } & z.infer<typeof Saved>)
  | ({ kind: 'replay'; options: OptionChanges } & z.infer<typeof Saved>)
  | { kind: 'question'; asking: z.infer<typeof Asking> }
);

const parse = <T>(schema: z.ZodType<T>, configuration: unknown) =>
  parseInput(schema, configuration, 'The debug configuration is wrong', 'Correct it in launch.json.');

export function targetOf(request: 'launch' | 'attach', configuration: object): Target {
  if (request === 'attach') return { kind: 'saved', ...parse(Saved, configuration), stopOnEntry: true, noDebug: false };
  const { stopOnEntry, noDebug, ...options } = parse(Launching, configuration);
  const how = { stopOnEntry: stopOnEntry && !noDebug, noDebug };
  if ('run' in configuration) return { kind: 'replay', ...parse(Saved, configuration), options, ...how };
  return { kind: 'question', asking: { ...parse(Question, configuration), options }, ...how };
}
