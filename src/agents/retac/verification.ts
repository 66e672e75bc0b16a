import type { Node, Read } from '../../graph/graph';
import { passes, worstResult } from '../../graph/verdict';
import { brief } from '../../text';
import type { AgentContext } from '../agent';
import { stagesOf, type Criterion, type CheckInputs, type Stage } from './criteria';
import { reflection } from './reflection';
import type { Check, Verdict } from './schemas';
import { jointProposal } from './shared-call';
import { restarts, STAGE, type Attempt, type Checked, type Round, type Verification } from './state';

/** Checks the stages in order, and stops at the first that does not pass. */
export async function verify(context: AgentContext, attempt: Attempt, past: readonly Round[]): Promise<Verification> {
  const stages: Stage[] =
    context.options.recovery === 'reflect' ? [reflection(context, attempt)] : stagesOf(context, attempt);
  const checks: Checked[] = [];
  const earlier = past.flatMap(({ verification }) => verification.checks);
  for (const [index, stage] of stages.entries()) {
    const checked = await check(context, stage, earlier, past);
    checks.push(checked);
    if (holds(checked)) continue;

    const doubted = doubtedBy(checked.check.value, stages.slice(0, index));
    if (!doubted) return { checks, failed: checked };
    const recheck = await check(context, doubted, [...earlier, ...checks], past, checked.check);
    return { checks: [...checks, recheck], failed: holds(recheck) ? checked : recheck };
  }
  return { checks, failed: undefined };
}

const holds = ({ check }: Checked) => check.value.criteria.every(passes);

/** The stage that an upstream concern names, with only the criterion that it names. */
function doubtedBy({ upstream_concern: concern }: Check, upstream: readonly Stage[]) {
  const stage = upstream.find(({ name }) => name === concern?.stage);
  const named = stage?.criteria.filter(({ criterion }) => criterion === concern?.criterion) ?? [];
  const doubted =
    named.find(({ target }) => target === concern?.target) ??
    named.find(({ target }) => target.startsWith(`${concern?.target ?? ''}.`));
  return stage && doubted && { ...stage, criteria: [doubted] };
}

/** A criterion is asked afresh after each verdict that did not pass, and for each recheck. */
function askingOf(
  { criterion, target }: Criterion<CheckInputs>,
  earlier: readonly Checked[],
  doubt: string | undefined,
) {
  const before = earlier
    .flatMap(({ verdicts }) => verdicts)
    .filter(({ node: { value } }) => value.criterion === criterion && value.target === target);
  const nodes = before.map(({ node }) => node);
  const rechecks = nodes.filter(({ id }) => id.endsWith('/recheck')).length + (doubt === undefined ? 0 : 1);
  const last = before.at(-1);
  // A recheck that passed stays valid in later rounds, which must therefore ask the same.
  const concern = doubt ?? (last && passes(last.node.value) ? last.concern : null);
  return { attempt: rechecks + nodes.filter(({ value }) => !passes(value)).length, concern };
}

const TONES = { PASS: 'good', FAIL: 'bad', UNKNOWN: 'doubt' } as const;

async function check(
  context: AgentContext,
  stage: Stage,
  earlier: readonly Checked[],
  past: readonly Round[],
  doubter?: Node<Check>,
): Promise<Checked> {
  const { graph, options } = context;
  const suffix = doubter ? '/recheck' : '';
  const parent = `check/${stage.name}${suffix}`;

  const members = stage.criteria.map((one) => {
    const { criterion, target, subject } = one;
    const identity = `check/${stage.name}/${criterion}/${target}`;
    const { attempt, concern } = askingOf(one, earlier, doubter?.value.upstream_concern?.reason);
    const spec = {
      id: identity + suffix,
      stage: STAGE.checks,
      kind: 'verdict',
      parent,
      about: subject,
      describe: ({ result, reason }: Verdict) => ({ summary: brief(reason), tone: TONES[result] }),
    };
    const finding = options.audit && options.preset !== 'paper' ? one.audit?.((node) => node.value) : undefined;
    const audited =
      finding &&
      graph.derive<Verdict>({
        ...spec,
        compute(read) {
          one.audit?.(read);
          return {
            criterion,
            target,
            result: 'FAIL',
            reason: finding.diagnosis,
            by: 'audit',
            proposal: finding,
            upstream_concern: null,
          };
        },
      });
    const inputs = (read: Read) => {
      if (doubter) read(doubter);
      return { ...one.inputs(read), criteria: [{ criterion, target, concern }] };
    };
    return {
      ...spec,
      identity,
      doing: `Checking ${stage.name}`,
      attempt: stage.name === 'reasoning' ? past.length : attempt + past.filter(restarts).length,
      inputs,
      audited,
      concern,
    };
  });

  const asked = await graph.call(
    stage.effect,
    members.filter(({ audited }) => !audited),
  );
  const verdicts = members.flatMap(({ audited, about, concern }) => {
    const node = audited ?? asked.shift();
    return node ? { node, subject: about, concern } : [];
  });
  const node = graph.derive<Check>({
    id: parent,
    stage: STAGE.checks,
    kind: 'check',
    compute(read) {
      const values = verdicts.map((verdict) => read(verdict.node));
      const failing = values.filter((verdict) => !passes(verdict));
      return {
        stage: stage.name,
        criteria: values.map(({ criterion, target, result, reason, by }) => ({
          criterion,
          target,
          result,
          reason,
          by,
        })),
        proposal: jointProposal(failing),
        upstream_concern: failing.find(({ upstream_concern }) => upstream_concern)?.upstream_concern ?? null,
      };
    },
    describe: ({ criteria }) => ({
      summary: brief(criteria.find((one) => !passes(one))?.reason ?? `${criteria.length} of ${criteria.length} pass`),
      tone: TONES[worstResult(criteria)],
    }),
  });
  return { check: node, verdicts };
}
