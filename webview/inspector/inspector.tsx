import { useEffect, useState } from 'react';
import type { Inspection, Snapshot } from '../../src/protocol';
import type { NodeView } from '../../src/runs/view';
import { Icon, Tabs } from '../controls';
import { Check, Verdict } from '../dock/verdicts';
import { focusGraph } from '../focus';
import { MarkBadge } from '../graph/card';
import { iconOf, markOf } from '../graph/marks';
import { host } from '../host';
import { ErrorNotice, Notice, Problem } from '../notice';
import { rehearsalOf } from '../state/rehearsed';
import { setState, useStore, type Answer, type InspectorTab } from '../state/store';
import { answerOf } from '../state/sync';
import { Replies, Requests } from './calls';
import { CallActions } from './call-actions';
import { Guide } from './guide';
import { Previous, Why } from './history';
import { Value } from './value';

const TABS: InspectorTab[] = ['Value', 'Request', 'Reply', 'Why', 'Diff'];

interface Props {
  snapshot: Snapshot;
  node: NodeView;
}

export function Inspector({ snapshot }: { snapshot: Snapshot }) {
  const { nodes, branch } = snapshot.view;
  const node = useStore(({ selected }) => nodes.find(({ ref }) => ref === selected));
  if (!node) return <Guide snapshot={snapshot} />;
  return <NodeInspector key={`${branch.id} ${node.ref}`} snapshot={snapshot} node={node} />;
}

function useInspection({ snapshot, node: { ref } }: Props) {
  const [answer, setAnswer] = useState<Answer<Inspection>>({});
  useEffect(() => {
    let isWanted = true;
    void answerOf(host.inspect({ branch: snapshot.view.branch.id, node: ref })).then(
      (next) => isWanted && setAnswer(next),
    );
    return () => void (isWanted = false);
  }, [snapshot, ref]);
  return answer;
}

function NodeInspector({ snapshot, node }: Props) {
  const { value: inspection, error } = useInspection({ snapshot, node });
  const tab = useStore((state) => state.inspectorTab);
  const mark = markOf(node);
  const foreseen = useStore((state) => rehearsalOf(state)?.changed[node.ref]?.summary) ?? node.summary;
  const { checks, nodes } = snapshot.view;
  const check = checks.find(({ ref }) => ref === node.ref);
  const verdicts = new Map(checks.flatMap((one) => one.verdicts).map((verdict) => [verdict.ref, verdict]));
  const faults = [...verdicts.values()].filter(({ about, result }) => about === node.ref && result !== 'PASS');
  return (
    <div
      className="inspector"
      onKeyDown={({ key, defaultPrevented }) => key === 'Escape' && !defaultPrevented && focusGraph()}
    >
      <div className="stack about">
        <div className="title">
          <Icon name={iconOf(node)} className={node.tone} />
          <h2>{node.id}</h2>
          {mark && <MarkBadge mark={mark} />}
          <span className="quiet">round {node.round}</span>
        </div>
        {!check && <p>{node.summary}</p>}
        {foreseen !== node.summary && <p className="foreseen">With your edits: {foreseen}</p>}
        {node.error !== undefined && <ErrorNotice place="inspector" message={node.error} />}
        {faults.length > 0 && (
          <ul>
            {faults.map((verdict) => (
              <Verdict key={verdict.ref} verdict={verdict} />
            ))}
          </ul>
        )}
        {!snapshot.exported && snapshot.view.branch.status !== 'IMPORTED' && snapshot.asked.includes(node.ref) && (
          <CallActions snapshot={snapshot} node={node} />
        )}
        <Problem place="inspector" />
      </div>
      <Tabs label="Node" tabs={TABS} value={tab} onChange={(inspectorTab) => setState({ inspectorTab })}>
        {error !== undefined && <Notice severity="error" text={error} />}
        {tab === 'Value' && check && <Check check={check} nodes={nodes} />}
        {inspection &&
          {
            Value: <Value node={node} schema={inspection.schema} />,
            Request: <Requests calls={inspection.calls} pictures={snapshot.pictures} />,
            Reply: <Replies calls={inspection.calls} />,
            Why: <Why inspection={inspection} node={node} nodes={nodes} />,
            Diff: <Previous previous={inspection.previous} />,
          }[tab]}
      </Tabs>
    </div>
  );
}
