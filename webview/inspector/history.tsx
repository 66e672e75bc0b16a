import type { Inspection } from '../../src/protocol';
import type { NodeView } from '../../src/runs/view';
import { NodeLink } from '../notice';
import { Differences } from './differences';

export function Why({ inspection, node, nodes }: { inspection: Inspection; node: NodeView; nodes: NodeView[] }) {
  const related = {
    'It reads': nodes.filter(({ ref }) => node.reads.includes(ref)),
    'It is read by': nodes.filter(({ reads }) => reads.includes(node.ref)),
  };
  return (
    <div className="stack">
      {inspection.why.map(({ text, node: input }, index) => (
        <p key={index}>
          {text} {input && <NodeLink to={input}>Go to it</NodeLink>}
        </p>
      ))}
      {Object.entries(related)
        .filter(([, others]) => others.length > 0)
        .map(([title, others]) => (
          <div key={title}>
            <h3>{title}</h3>
            <ul className="related">
              {others.map(({ ref, summary }) => (
                <li key={ref}>
                  <NodeLink to={ref} /> <span className="quiet">{summary}</span>
                </li>
              ))}
            </ul>
          </div>
        ))}
    </div>
  );
}

export function Previous({ previous }: Pick<Inspection, 'previous'>) {
  if (!previous) return <p className="quiet">It has no earlier value, in a parent branch or an earlier round.</p>;
  const { ref, branch, differences } = previous;
  return (
    <div className="stack">
      <p className="quiet">
        {differences.length === 0 ? 'The same as' : 'Against'} {ref} in branch {branch}.
      </p>
      <Differences differences={differences} />
    </div>
  );
}
