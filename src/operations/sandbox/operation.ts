import * as z from 'zod';
import { Space } from '../../geometry/space';
import { brief } from '../../text';
import type { Operation } from '../operation';
import type { Program } from './program';

export const CodeArgs = z.strictObject({
  goal: z.string().min(1).describe('What to compute and return, exactly.'),
  inputs: z.array(z.string()).default([]).describe('The ids of the steps whose records it needs.'),
});

const Computed = z.object({ result: z.unknown().describe('What the code returned.') });

const shortened = (_: string, value: unknown) =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value;

/**
 * Its `reply` is the program. It is in no registry, where a user's tool of this name would replace it, and so be sent
 * the code of other people's run files.
 */
export const codeOperation: Operation<z.infer<typeof CodeArgs>, z.infer<typeof Computed>> = {
  name: 'code',
  description: 'Has a coder write JavaScript for a calculation on earlier records, and runs it.',
  args: CodeArgs,
  record: Computed,
  /** Raise it when a formula or a limit changes. */
  version: () => 1,
  async run(_, { worker, signal, space }, program) {
    const execution = await worker.call('sandbox.run', program as Program, { signal });
    // The space keeps a computed point from being combined with those of another frame.
    return { record: ('error' in execution ? execution : { ...execution, ...Space.safeParse(space).data }) as never };
  },
  framesToRead: () => [],
  summarize: ({ result }) => brief(JSON.stringify(result, shortened, 1)),
};
