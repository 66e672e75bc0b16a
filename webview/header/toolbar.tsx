import type { Command, Snapshot } from '../../src/protocol';
import { spellAnswer } from '../../src/runs/wording';
import { Button, Dropdown, Icon, IconButton } from '../controls';
import { host } from '../host';
import { resume, runCommand, showBranch, step } from '../state/actions';
import { isLocked, useStore } from '../state/store';
import { Search } from './search';

const run = (command: Command) => () => runCommand('header', command);

export function Toolbar({ snapshot }: { snapshot: Snapshot }) {
  const { view, exported } = snapshot;
  const { branch, branches, choices } = view;
  // An experiment is not in the list, but can be the branch that is shown.
  const listed = branches.some(({ id }) => id === branch.id) ? branches : [...branches, branch];
  const options = listed.toReversed().map(({ id, label, result }) => ({
    value: id,
    text: `${id}: ${label}${result ? ` → ${spellAnswer(result.answer, choices)}` : ''}`,
  }));
  return (
    <div className="toolbar" role="group" aria-label="Run">
      <span className="branch">
        <Icon name="git-branch" />
        <Dropdown label="Branch" value={branch.id} options={options} onChange={showBranch} />
      </span>
      {!exported && <Actions snapshot={snapshot} />}
      {exported && branch.parent !== null && (
        <IconButton
          icon="git-compare"
          text="Compare"
          label="Compare with the parent branch"
          onClick={run('retac.compare')}
        />
      )}
      <Search nodes={view.nodes} />
    </div>
  );
}

function Actions({ snapshot: { view, working, trusted, prelude } }: { snapshot: Snapshot }) {
  const { branch } = view;
  const canChange = branch.status !== 'IMPORTED';
  const locked = useStore(isLocked);
  const { past, future } = useStore((state) => state.timeline);
  return (
    <>
      {working && (
        <Button icon="debug-stop" onClick={() => void host.cancel({})}>
          Cancel
        </Button>
      )}
      {(branch.status === 'STOPPED' || branch.status === 'FAILED') && (
        <Button primary icon="debug-continue" disabled={locked} onClick={resume}>
          Resume
        </Button>
      )}
      {canChange && (
        <>
          <IconButton icon="discard" label="Undo" disabled={past.length === 0} onClick={() => step('undo')} />
          <IconButton icon="redo" label="Redo" disabled={future.length === 0} onClick={() => step('redo')} />
        </>
      )}
      <IconButton
        icon="git-compare"
        text="Compare"
        label="Compare with another branch or run"
        disabled={prelude !== undefined}
        onClick={run('retac.compare')}
      />
      <IconButton
        icon="debug-alt"
        text="Step through"
        label="Step through this run in the debugger"
        disabled={!trusted || prelude !== undefined}
        onClick={run('retac.stepThrough')}
      />
      {canChange && <Reruns locked={locked} />}
    </>
  );
}

function Reruns({ locked }: { locked: boolean }) {
  return (
    <>
      <IconButton
        icon="refresh"
        text="Rerun"
        label="Rerun with today's prompts. Only changed requests are paid for."
        disabled={locked}
        onClick={run('retac.rerun')}
      />
      <IconButton
        icon="arrow-swap"
        text="Rerun with…"
        label="Rerun with another model"
        disabled={locked}
        onClick={run('retac.rerunWithModel')}
      />
      <IconButton
        icon="diff"
        text="Prompt changes"
        label="Compare this run's prompts with today's"
        onClick={run('retac.diffPrompts')}
      />
      <IconButton
        icon="beaker"
        text="Find first error"
        label="Find the first error, by asking each call again"
        disabled={locked}
        onClick={run('retac.blame')}
      />
    </>
  );
}
