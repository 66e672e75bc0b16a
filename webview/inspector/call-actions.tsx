import type { Command, Snapshot } from '../../src/protocol';
import type { NodeView } from '../../src/runs/view';
import { IconButton } from '../controls';
import { runCommand } from '../state/actions';
import { isLocked, useStore } from '../state/store';

export function CallActions({ snapshot: { byRules, trusted }, node }: { snapshot: Snapshot; node: NodeView }) {
  const locked = useStore(isLocked);
  const run = (command: Command) => () => runCommand('inspector', command, node.ref);
  return (
    <div className="actions" role="group" aria-label="The call behind this node">
      <IconButton
        icon="edit"
        text="Edit prompt"
        label="Open this call's prompt beside the run"
        disabled={!trusted}
        onClick={run('retac.editPrompt')}
      />
      <IconButton
        icon="refresh"
        text="Ask again"
        label="Ask this call again, on a new branch"
        disabled={locked}
        onClick={run('retac.retake')}
      />
      <IconButton
        icon="arrow-swap"
        text="Other model"
        label="Ask again with another model"
        disabled={locked}
        onClick={run('retac.retakeWithModel')}
      />
      <IconButton
        icon="graph"
        text="Try n times"
        label="Try it several times, and see the spread"
        disabled={locked}
        onClick={run('retac.tryTimes')}
      />
      {byRules && <p className="quiet">This run is rule-based: prompts do not affect the rules.</p>}
    </div>
  );
}
