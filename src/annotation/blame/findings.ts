// A blame as users read it, and as the label that it proposes.
import type { Visit } from '../../graph/history';
import { visitAt } from '../../graph/lookup';
import { groupBy } from '../../lists';
import type { Host } from '../../runs/host';
import { count } from '../../text';
import { sameAuthor } from '../authors';
import type { Author } from '../label';
import { Labels } from '../labels';
import { defaultStage, readTaxonomy } from '../taxonomy';
import type { Blame } from './blame';
import type { Experiment } from './experiment';
import { addressOf } from './suspects';

export const BLAMER: Author = { annotator: 'blame', madeBy: 'program' };

const ARMS = {
  call: ['asked again', 'kept'],
  'doubtful edit': ['without the edit', 'with it'],
  correction: ['with the edit', 'without it'],
} as const;

function tallied({ branch }: Blame, { suspect, mended, control, p }: Experiment) {
  const [changed, kept] = ARMS[suspect.kind];
  const counts = `${mended.right} of ${mended.runs} runs ${changed}, and ${control.right} of ${control.runs} ${kept}`;
  return `${addressOf(branch, suspect.node)}: right in ${counts} (p = ${p.toFixed(3)}).`;
}

function contrast(cause: Visit, { mendings }: Experiment) {
  const said = mendings.flatMap((mending) => visitAt(mending, cause.ref)?.summary ?? []);
  const [[instead] = []] = [...groupBy(said, String)].sort(([, a], [, b]) => b.length - a.length);
  return instead === undefined || instead === cause.summary
    ? []
    : [`It said "${cause.summary}". The runs that ended right mostly said "${instead}".`];
}

function conclusion(blame: Blame) {
  const { branch, cause, experiments, untried, fixed } = blame;
  const own = experiments.find(({ suspect }) => suspect.node === cause);
  const shown = experiments.at(-1);
  if (cause && own && shown) {
    const check = addressOf(branch, shown.suspect.node);
    const missed = `${check} passed it. Asked again, that check faults it, and the recovery mends the answer.`;
    return [...contrast(cause, own), ...(own === shown ? [] : [missed])];
  }
  if (experiments.length + untried + fixed === 0) return ['The answer is right, and it has no edit to test.'];
  return [
    ...(untried > 0 ? [`The budget ran out with ${count(untried, 'suspect')} untried.`] : []),
    ...(fixed > 0
      ? [
          `A redraw shows nothing at temperature 0 or under the built-in rules, so ${count(fixed, 'call')} went untried.`,
        ]
      : []),
    ...(untried + fixed === 0
      ? ['No change turned wrong into right: the model may always err so, or an operation or the answer key be wrong.']
      : []),
  ];
}

/** `node` is null when no cause was shown. */
export function findingsOf(host: Pick<Host, 'folder'>, blame: Blame) {
  const { branch, cause, experiments, calls } = blame;
  return {
    node: cause ? addressOf(branch, cause) : null,
    stage: cause ? defaultStage(readTaxonomy(host), cause, branch) : null,
    evidence: [...conclusion(blame), ...experiments.map((one) => tallied(blame, one))],
    experiments: experiments.map(({ suspect, mended, control, p }) => ({
      node: addressOf(branch, suspect.node),
      mended,
      control,
      p,
    })),
    calls,
  };
}
export type Findings = ReturnType<typeof findingsOf>;

/** Puts a label on the cause, in place of blame's earlier one in that branch, for a person to accept or change. */
export function propose(
  host: Pick<Host, 'folder'>,
  { history, branch, cause, experiments }: Blame,
  findings: Findings,
) {
  // A correction shows that the node was wrong before the edit.
  const isCorrected = experiments.at(-1)?.suspect.kind === 'correction';
  const wrong = isCorrected
    ? [...history.branches.values()].findLast(({ experiment: name, visits }) => {
        const same = visits.get(cause?.ref ?? '');
        return name === undefined && same?.key === cause?.key && !same?.edited;
      })
    : branch;
  if (!cause || !wrong) return undefined;
  const labels = new Labels(host);
  const earlier = labels.on(history, wrong).filter((label) => label.target && sameAuthor(label, BLAMER));
  const corrections = branch.edits.filter(({ key }) => isCorrected && key === cause.key);
  const finding = {
    verdict: 'first-error' as const,
    stage: findings.stage,
    category: null,
    evidence: findings.evidence,
    ...(isCorrected && { rightValue: Object.fromEntries(corrections.map(({ path, value }) => [path, value])) }),
  };
  return labels.add(BLAMER, { history, branch: wrong, node: cause.ref }, finding, earlier);
}
