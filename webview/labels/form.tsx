import { useEffect, useRef, type KeyboardEvent } from 'react';
import type { Finding, Target } from '../../src/annotation/label';
import type { Annotation } from '../../src/annotation/view';
import { describeTarget, VERDICTS } from '../../src/annotation/wording';
import { withEdits } from '../../src/graph/edits';
import type { Snapshot } from '../../src/protocol';
import type { NodeView } from '../../src/runs/view';
import { Button, Icon, TextInput } from '../controls';
import { EditorContext, Fields } from '../inspector/form';
import { useInspection } from '../inspector/use-inspection';
import { MODIFIER } from '../keys';
import { Problem } from '../notice';
import { withSetting } from '../state/drafts';
import { closeForm, save, withdraw } from './actions';
import { Chips } from './chips';
import { labelsOn, useLabelStore } from './store';

const NONE = { id: '', title: 'None' };
const VERDICT_OPTIONS = Object.entries(VERDICTS).map(([id, title]) => ({ id: id as Finding['verdict'], title }));

const change = (part: Partial<Finding>) =>
  useLabelStore.setState(({ form }) => ({
    form: form && { ...form, finding: { ...form.finding, ...part }, touched: true },
  }));

interface Props {
  snapshot: Snapshot;
  annotation: Annotation;
  target: Target;
  finding: Finding;
}

export function AnnotateForm({ snapshot, annotation, target, finding }: Props) {
  const { stages, actions } = annotation.taxonomy;
  const categories = stages.find(({ id }) => id === finding.stage)?.categories ?? [];
  const node = snapshot.view.nodes.find(({ ref }) => ref === target.node);
  const saved = labelsOn(annotation, target).find(({ mine }) => mine);
  const form = useRef<HTMLElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>('input:checked')?.focus(), [target]);

  function onKeyDown(event: KeyboardEvent) {
    const isOnChip = event.target instanceof HTMLInputElement;
    const saves = event.key === 'Enter' && (isOnChip || event.ctrlKey || event.metaKey);
    if (!saves && (event.key !== 'Escape' || event.defaultPrevented)) return;
    // The page's own Ctrl+Enter would recompute.
    event.stopPropagation();
    event.preventDefault();
    if (saves) void save(target, finding);
    else closeForm();
  }

  return (
    <section className="annotate" aria-label="Annotate" ref={form} onKeyDown={onKeyDown}>
      <div className="title">
        <Icon name="tag" />
        <h2>Annotate {describeTarget(target)}</h2>
      </div>
      <div className="stack">
        {node && <p className="quiet">{node.summary}</p>}
        <Chips
          label="It is"
          options={VERDICT_OPTIONS}
          value={finding.verdict}
          onChange={(verdict) => change({ verdict })}
        />
        <Chips
          label="Stage"
          options={stages}
          value={finding.stage}
          onChange={(stage) => change({ stage, category: null })}
        />
        {categories.length > 0 && (
          <Chips
            label="Category"
            options={[...categories, NONE]}
            value={finding.category ?? ''}
            onChange={(category) => change({ category: category || null })}
          />
        )}
        {actions.length > 0 && (
          <Chips
            label="Right action"
            options={[...actions.map((id) => ({ id, title: id })), NONE]}
            value={finding.rightAction ?? ''}
            onChange={(action) => change({ rightAction: action || undefined })}
          />
        )}
        {node && <RightValue snapshot={snapshot} node={node} paths={finding.rightValue ?? {}} />}
        <div className="field">
          <TextInput
            label="Note"
            rows={2}
            value={finding.note ?? ''}
            onChange={(note) => change({ note: note || undefined })}
          />
        </div>
      </div>
      <footer className="stack">
        <Problem place="inspector" />
        <div className="buttons">
          <Button primary title={`Save the label (${MODIFIER}Enter)`} onClick={() => void save(target, finding)}>
            Save
          </Button>
          <Button onClick={closeForm}>Cancel</Button>
          {saved && <Button onClick={() => void withdraw(saved)}>Withdraw</Button>}
          <span className="quiet" title='Set "retac.annotator" to label under another name'>
            as {annotation.annotator}
          </span>
        </div>
      </footer>
    </section>
  );
}

/** The node's own form. What is set here goes into the label, and changes nothing in the run. */
function RightValue({ snapshot, node, paths }: { snapshot: Snapshot; node: NodeView; paths: Record<string, unknown> }) {
  const schema = useInspection({ snapshot, node }).value?.schema;
  if (!schema) return null;
  const edits = Object.entries(paths).map(([path, value]) => ({ node: node.ref, path, value }));
  const changed = Object.keys(paths);
  function set(path: string, value: unknown) {
    const next = withSetting({ edits, release: [] }, node, path, value).edits;
    change({
      rightValue: next.length > 0 ? Object.fromEntries(next.map((edit) => [edit.path, edit.value])) : undefined,
    });
  }
  return (
    <details className="right-value">
      <summary>Right value{changed.length > 0 && `: ${changed.join(', ')}`}</summary>
      <EditorContext value={{ set, changed, readOnly: false, opened: undefined }}>
        <Fields path="" schema={schema} value={withEdits(node.value, edits)} />
      </EditorContext>
    </details>
  );
}
