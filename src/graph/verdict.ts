// The values of `verdict` and `check` nodes, which views show for any agent.
import * as z from 'zod';

export const Proposal = z.object({
  action: z.string(),
  targets: z.array(z.string()),
  diagnosis: z.string(),
  revision: z.string(),
});
export type Proposal = z.infer<typeof Proposal>;

export const Judgement = z.object({
  criterion: z.string(),
  target: z.string(),
  result: z.enum(['PASS', 'FAIL', 'UNKNOWN']),
  reason: z.string(),
});
export type Judgement = z.infer<typeof Judgement>;

/** A `check` node reads its `verdict` nodes, in the order of `criteria`. */
export const CheckValue = z.object({
  stage: z.string(),
  criteria: z.array(Judgement.extend({ by: z.string() })),
  proposal: Proposal.nullable(),
});

export const passes = ({ result }: Pick<Judgement, 'result'>) => result === 'PASS';

export function worstResult(criteria: readonly Pick<Judgement, 'result'>[]): Judgement['result'] {
  if (criteria.every(passes)) return 'PASS';
  return criteria.some(({ result }) => result === 'FAIL') ? 'FAIL' : 'UNKNOWN';
}
