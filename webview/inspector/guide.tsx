import type { Snapshot } from '../../src/protocol';
import { MODIFIER } from '../keys';
import { LabelsOn } from '../labels/list';
import { json } from '../../src/json';

const KEYS = [
  ['← ↑ → ↓', 'Move between nodes'],
  ['Space', 'Unfold its parts'],
  ['Esc', 'Back to the graph'],
  [`${MODIFIER}F`, 'Search'],
];
const EDITING_KEYS = [
  ['A', 'Annotate it'],
  ['Enter', 'Edit the node'],
  [`${MODIFIER}Enter`, 'Recompute'],
  [`${MODIFIER}Z`, 'Undo'],
];

/** The inspector when nothing is selected. */
export function Guide({ snapshot }: { snapshot: Snapshot }) {
  const { view, exported, queue } = snapshot;
  const isFixed = exported || view.branch.status === 'IMPORTED';
  if (queue) return <QueueGuide snapshot={snapshot} />;
  return (
    <div className="stack guide">
      <h2>Select a node</h2>
      <p>
        See what it rests on, its frames, the exact request and the raw reply.
        {!isFixed && ' Change its value, and the graph shows what would run again before anything is spent.'}
      </p>
      <dl>
        {[...KEYS, ...(isFixed ? [] : EDITING_KEYS)].map(([keys, does]) => (
          <div key={does}>
            <dt>{does}</dt>
            <dd>
              <kbd>{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
      <LabelsOn snapshot={snapshot} />
      <details>
        <summary>Options of branch {view.branch.id}</summary>
        <pre>{json({ agent: view.agent, ...view.options })}</pre>
      </details>
    </div>
  );
}

const QueueGuide = ({ snapshot }: { snapshot: Snapshot }) => (
  <div className="stack guide">
    <h2>Where does it first go wrong?</h2>
    <p>A letter shows its node here, with its frame below. Look at as many as you like.</p>
    <p>A number saves that fault in the selected node, and goes on to the next failure.</p>
    <p>Whatever you change in a node is saved with the label as its right value. The run stays as it is.</p>
    <LabelsOn snapshot={snapshot} />
  </div>
);
