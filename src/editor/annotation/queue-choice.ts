// Which failures to go through, and how. What a caller does not say, the user is asked.
import * as z from 'zod';
import { count } from '../../text';
import { pick, askNumber } from '../commands/dialogs';
import { wrongBelow } from '../commands/settings';

const USUAL_SAMPLE = 50;

export const QueueChoice = z.object({
  folder: z.string(),
  variant: z.string().optional(),
  questions: z.array(z.string()).optional(),
  wrongBelow: z.number().default(wrongBelow),
  /** If this is given, nothing is asked. */
  blind: z.boolean().optional(),
  sample: z.int().positive().optional(),
  seed: z.int().nonnegative().optional(),
});
export type QueueChoice = z.infer<typeof QueueChoice>;

/** `before` is how this evaluation was last gone through. It comes first, so that Enter resumes. */
export async function askHow(choice: QueueChoice, failures: number, before: QueueChoice | undefined) {
  const all = count(failures, 'wrong answer');
  const ways = [false, true].flatMap((sampled) =>
    [false, true].map((blind) => ({
      label: `$(${blind ? 'eye-closed' : 'eye'}) ${sampled ? 'A sample by task' : `All ${all}`}${blind ? ', blind' : ''}`,
      description: blind ? "without the verifier's verdicts or anyone else's labels" : '',
      sampled,
      how: { blind },
    })),
  );
  const { blind = false, sample, seed } = before ?? {};
  const resume = {
    label: '$(debug-continue) Go on as before',
    description: `${sample === undefined ? `all ${all}` : `a sample of ${sample}, seed ${seed ?? 0}`}${blind ? ', blind' : ''}`,
    sampled: false,
    how: { blind, sample, seed },
  };
  const way = await pick(before ? [resume, ...ways] : ways, {
    title: 'Annotate where the failures begin',
    placeHolder: 'It starts at the first one that you have not labelled',
  });
  if (!way?.sampled) return way && { ...choice, ...way.how };
  const size = await askNumber('Sample', `How many of the ${all}?`, Math.min(USUAL_SAMPLE, failures), 1);
  if (size === undefined) return undefined;
  const lot = await askNumber('Sample', 'Seed. Annotators who give the same get the same sample.', 0, 0);
  return lot === undefined ? undefined : { ...choice, ...way.how, sample: size, seed: lot };
}
