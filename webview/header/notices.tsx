import { idOf } from '../../src/graph/history';
import type { Snapshot } from '../../src/protocol';
import { Button, Notice } from '../controls';
import { ErrorNotice, Problem } from '../notice';
import { release, runCommand } from '../state/actions';
import { draftOf, isLocked, useStore } from '../state/store';

export function Notices({ snapshot: { view, trusted, exported, annotation } }: { snapshot: Snapshot }) {
  const locked = useStore(isLocked);
  const draft = useStore(draftOf);
  const { status, result } = view.branch;
  const stale = new Set(view.edits.filter((edit) => edit.stale).map(({ node }) => node));
  return (
    <div className="notices">
      {!trusted && !exported && (
        <Notice severity="info" text="This workspace is not trusted, so the run is read-only.">
          <Button onClick={() => runCommand('header', 'workbench.trust.manage')}>Manage Trust</Button>
        </Notice>
      )}
      {result?.note &&
        (status === 'FAILED' ? (
          <ErrorNotice place="header" message={result.note} />
        ) : (
          <Notice severity="warning" text={result.note} />
        ))}
      {[...view.warnings, ...(annotation?.warnings ?? [])].map((warning) => (
        <Notice key={warning} severity="warning" text={warning} />
      ))}
      {[...stale].map((ref) => (
        <Notice
          key={ref}
          severity="warning"
          text={`Your edit of ${idOf(ref)} is not applied: this branch no longer reaches the value that it changed.`}
        >
          <Button disabled={locked || draft.release.includes(ref)} onClick={() => release(ref)}>
            Release
          </Button>
        </Notice>
      ))}
      <Problem place="header" />
    </div>
  );
}
