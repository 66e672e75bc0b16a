import type { Snapshot } from '../../src/protocol';
import type { NodeView } from '../../src/runs/view';
import { Icon, Notice, Tabs } from '../controls';
import { Check, Verdict } from '../dock/verdicts';
import { focusGraph } from '../focus';
import { MarkBadge } from '../graph/card';
import { iconOf, markOf } from '../graph/marks';
import { AnnotateForm } from '../labels/form';
import { LabelsOn } from '../labels/list';
import { useLabelStore } from '../labels/store';
import { ErrorNotice, Problem } from '../notice';
import { rehearsalOf } from '../state/rehearsed';
import { setState, useStore, type InspectorTab } from '../state/store';
import { Replies, Requests } from './calls';
import { CallActions } from './call-actions';
import { Guide } from './guide';
import { Previous, Why } from './history';
import { useInspection } from './use-inspection';
import { Value } from './value';

const TABS: InspectorTab[] = ['Value', 'Request', 'Reply', 'Why', 'Diff'];

interface Props {
  snapshot: Snapshot;
  node: NodeView;
}

export function Inspector({ snapshot }: { snapshot: Snapshot }) {
  const { nodes, branch } = snapshot.view;
  const node = useStore(({ selected }) => nodes.find(({ ref }) => ref === selected));
  const form = useLabelStore((state) => state.form);
  const { annotation } = snapshot;
  if (form && annotation) return <AnnotateForm snapshot={snapshot} annotation={annotation} {...form} />;
  if (!node) return <Guide snapshot={snapshot} />;
  return <NodeInspector key={`${snapshot.file} ${branch.id} ${node.ref}`} snapshot={snapshot} node={node} />;
}

function NodeInspector({ snapshot, node }: Props) {
  const { value: inspection, error } = useInspection({ snapshot, node });
  // Blind mode sends no calls, since they quote the verifier.
  const tabs = snapshot.annotation?.blind ? TABS.slice(0, 1) : TABS;
  const tab = useStore(({ inspectorTab }) => (tabs.includes(inspectorTab) ? inspectorTab : 'Value'));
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
        <LabelsOn snapshot={snapshot} node={node.ref} />
        <Problem place="inspector" />
      </div>
      <Tabs label="Node" tabs={tabs} value={tab} onChange={(inspectorTab) => setState({ inspectorTab })}>
        {error !== undefined && <Notice severity="error" text={error} />}
        {tab === 'Value' && check && <Check check={check} nodes={nodes} />}
        {inspection &&
          {
            Value: <Value node={node} schema={inspection.schema} />,
            Request: <Requests calls={inspection.calls} snapshot={snapshot} />,
            Reply: <Replies calls={inspection.calls} />,
            Why: <Why inspection={inspection} node={node} nodes={nodes} />,
            Diff: <Previous previous={inspection.previous} />,
          }[tab]}
      </Tabs>
    </div>
  );
}
