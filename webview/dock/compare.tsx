import type { Snapshot } from '../../src/protocol';
import type { ChangedNode, SideSummary } from '../../src/runs/compare';
import { count } from '../../src/text';
import { IconButton, Notice } from '../controls';
import { MarkBadge } from '../graph/card';
import { Differences } from '../inspector/differences';
import { NodeLink } from '../notice';
import { setState, useStore } from '../state/store';
import { describeCost, spellAnswer } from '../../src/runs/wording';

export function Compare({ snapshot }: { snapshot: Snapshot }) {
  const { value, error } = useStore((state) => state.comparison) ?? {};
  const rival = useStore((state) => state.rival);
  const stop = <IconButton icon="close" label="Stop comparing" onClick={() => setState({ rival: undefined })} />;
  if (error !== undefined)
    return (
      <Notice severity="error" text={error}>
        {stop}
      </Notice>
    );
  if (!value) return null;
  const { before, after, changed, unchanged } = value;
  const otherRun = rival?.file === snapshot.file ? '' : `${rival?.file.split(/[/\\]/).at(-1) ?? ''}: `;
  const facts: [string, (side: SideSummary) => string][] = [
    [
      'Answer',
      ({ result, choices }) => (result ? `${spellAnswer(result.answer, choices)}, ${result.status}` : 'Unfinished'),
    ],
    ['Cost', ({ cost, madeBy }) => `${describeCost(cost)} (${madeBy})`],
  ];
  if (before.question !== after.question) facts.unshift(['Question', ({ question }) => question]);
  return (
    <table className="comparison">
      <thead>
        <tr>
          <td>
            {changed.length === 0
              ? 'No node differs'
              : `${count(changed.length, 'node differs', 'nodes differ')}, ${unchanged} the same`}
          </td>
          <th scope="col">{otherRun + before.branch}</th>
          <th scope="col">
            {after.branch} (shown) {stop}
          </th>
        </tr>
      </thead>
      <tbody>
        {facts.map(([name, tell]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>{tell(before)}</td>
            <td>{tell(before) === tell(after) ? tell(after) : <b>{tell(after)}</b>}</td>
          </tr>
        ))}
        {changed.map((node, index) => (
          <Change key={`${index} ${node.ref}`} node={node} isFirst={index === 0} />
        ))}
      </tbody>
    </table>
  );
}

function Change({ node: { ref, before, after, differences }, isFirst }: { node: ChangedNode; isFirst: boolean }) {
  const absent = <span className="quiet">no such node</span>;
  return (
    <tr>
      <th scope="row">
        {after === undefined ? ref : <NodeLink to={ref}>{ref}</NodeLink>} {isFirst && <MarkBadge mark="diverges" />}
      </th>
      <td>{before ?? absent}</td>
      <td>
        {differences.length === 0 ? (
          (after ?? absent)
        ) : (
          <details>
            <summary>
              {after} <span className="quiet">({count(differences.length, 'field')})</span>
            </summary>
            <Differences differences={differences} />
          </details>
        )}
      </td>
    </tr>
  );
}
