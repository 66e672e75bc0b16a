// Labels where their subjects are drawn: always an icon and a word, never a colour alone.
import type { Target } from '../../src/annotation/label';
import type { LabelView } from '../../src/annotation/view';
import { describeFault, VERDICTS } from '../../src/annotation/wording';
import { Icon } from '../controls';
import { useStore } from '../state/store';
import { hintsOf } from './hints';
import { sameTarget } from './store';

const ICONS = { 'first-error': 'target', consequence: 'arrow-right', unsure: 'question' };
const ORDER = Object.keys(ICONS);

export function Tag({
  label: { madeBy, finding },
  more = 0,
  title,
}: {
  label: LabelView;
  more?: number;
  title?: string;
}) {
  const isPersons = madeBy === 'person';
  const text = VERDICTS[finding.verdict].toLowerCase();
  return (
    <em className={`tag ${finding.verdict} ${madeBy}`} title={title}>
      <Icon name={isPersons ? ICONS[finding.verdict] : 'hubot'} />
      {isPersons ? text : `${madeBy}: ${text}`}
      {more > 0 && ` +${more}`}
    </em>
  );
}

const rankOf = ({ madeBy, finding }: LabelView) => ORDER.indexOf(finding.verdict) + (madeBy === 'person' ? 0 : 0.5);

/** The weightiest of the labels whose target passes, and how many more there are. */
function Tags({ on }: { on: (target: Target) => boolean }) {
  const annotation = useStore(({ snapshot }) => snapshot?.annotation);
  const labels = annotation?.labels.filter(({ target }) => target && on(target)) ?? [];
  const [first] = labels.toSorted((a, b) => rankOf(a) - rankOf(b));
  if (!annotation || !first) return null;
  const lines = labels.map(({ author, finding }) => `${author}: ${describeFault(annotation.taxonomy, finding)}`);
  return <Tag label={first} more={labels.length - 1} title={lines.join('\n')} />;
}

/** A node's labels, with those of the nodes that are folded into it, and its key in the queue. */
export function NodeTags({ node }: { node: string }) {
  const view = useStore(({ snapshot }) => snapshot?.view);
  const hint = useStore(({ snapshot }) => snapshot?.queue && hintsOf(snapshot.view).get(node));
  const parentOf = (ref: string | undefined) => view?.nodes.find((other) => other.ref === ref)?.parent;
  return (
    <>
      {hint && <kbd className="hint">{hint}</kbd>}
      <Tags on={(target) => target.node === node || parentOf(target.node) === node} />
    </>
  );
}

export const FrameTags = ({ frame }: { frame: number }) => <Tags on={(target) => target.frame === frame} />;

export const BoxTags = ({ target }: { target: Target }) => <Tags on={(other) => sameTarget(other, target)} />;
