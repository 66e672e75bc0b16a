import { getProperty } from 'dot-prop';
import { idOf } from '../../src/graph/history';
import { describeDifference } from '../../src/graph/difference';
import type { Draft, Snapshot } from '../../src/protocol';
import { count } from '../../src/text';
import { Button, IconButton, Notice } from '../controls';
import { focusGraph } from '../focus';
import { MODIFIER } from '../keys';
import { NodeLink, Problem } from '../notice';
import { changeDraft, recompute } from '../state/actions';
import { isEmpty, NO_DRAFT, withoutNode } from '../state/drafts';
import { rehearsalOf } from '../state/rehearsed';
import { draftOf, isLocked, useStore } from '../state/store';
import { isRecord } from './fields';
import { describeForecast, spellAnswer } from '../../src/runs/wording';

function discard(change: (draft: Draft) => Draft) {
  focusGraph();
  changeDraft(change);
}

/** The edits that wait for a recompute, and what it would cost. */
export function Pending({ snapshot: { view } }: { snapshot: Snapshot }) {
  const draft = useStore(draftOf);
  const locked = useStore(isLocked);
  const hasProblem = useStore(({ problem }) => problem?.place === 'pending');
  const { value: preview, error } = useStore((state) => state.preview) ?? {};
  const rehearsed = useStore((state) => rehearsalOf(state)?.result);
  if (isEmpty(draft) && !hasProblem) return null;

  const changesOf = (ref: string) => {
    const { value } = view.nodes.find((node) => node.ref === ref) ?? {};
    const edits = draft.edits.filter(({ node }) => node === ref);
    const changes = edits.map(({ path, value: after }) => {
      const before: unknown = getProperty(value, path);
      const isResized =
        Array.isArray(before) && Array.isArray(after) && before.length !== after.length && isRecord(before[0]);
      return isResized
        ? `${path}: ${before.length} → ${count(after.length, 'item')}`
        : describeDifference({ path, before, after });
    });
    return [...(draft.release.includes(ref) ? ['released'] : []), ...changes].join('; ');
  };
  const { stale = [], advice = [] } = preview ?? {};
  const result = preview && (preview.result ?? rehearsed);
  return (
    <section className="stack pending-edits" aria-label="Pending edits">
      <ul>
        {[...new Set([...draft.edits.map(({ node }) => node), ...draft.release])].map((ref) => (
          <li key={ref}>
            <NodeLink to={ref} />
            <span title={changesOf(ref)}>{changesOf(ref)}</span>
            <IconButton
              icon="close"
              label={`Discard the changes to ${idOf(ref)}`}
              onClick={() => discard((now) => withoutNode(now, ref))}
            />
          </li>
        ))}
      </ul>
      {error !== undefined && <Notice severity="error" text={error} />}
      {advice.map((text) => (
        <Notice key={text} severity="warning" text={text} />
      ))}
      {stale.length > 0 && (
        <Notice
          severity="warning"
          text={`Would not apply: the edit of ${[...new Set(stale.map(({ node }) => idOf(node)))].join(', ')}.`}
        />
      )}
      <p className="forecast" role="status">
        {preview && describeForecast(preview)}
        {result && ` It ends ${spellAnswer(result.answer, view.choices)}, ${result.status}.`}
      </p>
      <Problem place="pending" />
      <div className="buttons">
        <Button
          primary
          icon="play"
          title={`Recompute on a new branch (${MODIFIER}Enter)`}
          disabled={locked || !preview}
          onClick={() => void recompute()}
        >
          Recompute
        </Button>
        <Button onClick={() => discard(() => NO_DRAFT)}>Discard</Button>
      </div>
    </section>
  );
}
