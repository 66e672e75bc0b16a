import type { Snapshot } from '../../src/protocol';
import { MODIFIER } from '../keys';
import { json } from './json';

const KEYS = [
  ['← ↑ → ↓', 'Move between nodes'],
  ['Space', 'Unfold its parts'],
  ['Esc', 'Back to the graph'],
  [`${MODIFIER}F`, 'Search'],
];
const EDITING_KEYS = [
  ['Enter', 'Edit the node'],
  [`${MODIFIER}Enter`, 'Recompute'],
  [`${MODIFIER}Z`, 'Undo'],
];

/** The inspector when nothing is selected. */
export function Guide({ snapshot: { view, exported } }: { snapshot: Snapshot }) {
  const isFixed = exported || view.branch.status === 'IMPORTED';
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
      <details>
        <summary>Options of branch {view.branch.id}</summary>
        <pre>{json({ agent: view.agent, ...view.options })}</pre>
      </details>
    </div>
  );
}
