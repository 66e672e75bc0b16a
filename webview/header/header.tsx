import { idOf } from '../../src/graph/history';
import type { Snapshot } from '../../src/protocol';
import type { BranchView, RunView } from '../../src/runs/view';
import { describeCost, spellAnswer, STATUS_MEANING } from '../../src/runs/wording';
import { count, letter } from '../../src/text';
import { Icon } from '../controls';
import { FirstErrors } from '../labels/list';
import { classes, words } from '../names';
import { NodeLink } from '../notice';
import { select } from '../state/actions';
import { rehearsalOf } from '../state/rehearsed';
import { useStore } from '../state/store';
import { Notices } from './notices';
import { Toolbar } from './toolbar';
import { Truth } from './truth';

const STATUS_LOOK: Record<BranchView['status'], [icon: string, tone?: string]> = {
  DIRECT: ['arrow-right'],
  ANSWERED: ['comment'],
  VERIFIED: ['pass-filled', 'good'],
  UNVERIFIED: ['warning', 'doubt'],
  FAILED: ['error', 'bad'],
  IMPORTED: ['cloud-download'],
  RUNNING: ['loading'],
  STOPPED: ['debug-stop', 'doubt'],
};

/** The node that gave the answer: the last that stands by itself and does not judge. */
const conclusionOf = ({ nodes }: RunView) =>
  nodes.findLast(
    ({ kind, parent, from, replaced }) => !parent && !from && !replaced && kind !== 'check' && kind !== 'recovery',
  )?.ref;

export function Header({ snapshot }: { snapshot: Snapshot }) {
  const { view } = snapshot;
  const { choices, branch, cost } = view;
  const { status, result, madeBy } = branch;
  const isPaused = useStore(({ cursor }) => cursor !== undefined) && status === 'RUNNING';
  const foreseen = useStore((state) => rehearsalOf(state)?.result);
  const [icon, tone] = isPaused ? ['debug-pause'] : STATUS_LOOK[status];
  // An agent with no checks ends so only for want of an answer, and its note says why.
  const meaning = status === 'UNVERIFIED' && snapshot.checkedStages.length === 0 ? '' : STATUS_MEANING[status];
  return (
    <header>
      <Asked view={view} />
      <div className="outcome" role="status">
        {result && (
          <button
            type="button"
            className="answer"
            title="Show what it rests on"
            onClick={() => select(conclusionOf(view))}
          >
            {result.answer !== null && <span className="quiet">Answer </span>}
            <b>{spellAnswer(result.answer, choices)}</b>
          </button>
        )}
        <span className={classes('status', tone)}>
          <Icon name={icon} className={tone} />
          {isPaused ? 'PAUSED' : status}
        </span>
        {foreseen ? (
          <span className="foreseen" title="Worked out in memory. Recompute keeps it as a branch.">
            <Icon name="edit" />
            With your edits <b>{spellAnswer(foreseen.answer, choices)}</b> {foreseen.status}
          </span>
        ) : (
          <span className="quiet">{isPaused ? 'The debugger is holding the next call.' : meaning}</span>
        )}
      </div>
      <div className="facts">
        <span className="maker" title="Who answered">
          <Icon name="hubot" />
          {madeBy}
        </span>
        <span title="What this result would cost from nothing">
          {describeCost(cost.total)}
          {result && result.recoveries > 0 && `; ${count(result.recoveries, 'recovery', 'recoveries')}`}
        </span>
        {(branch.parent !== null || cost.new.calls !== cost.total.calls) && (
          <span className="quiet" title="What this branch spent">
            Newly spent: {describeCost(cost.new)}
          </span>
        )}
        <Truth view={view} />
        <FirstFailure view={view} />
        <FirstErrors snapshot={snapshot} />
      </div>
      <Notices snapshot={snapshot} />
      <Toolbar snapshot={snapshot} />
    </header>
  );
}

export function Asked({ view: { question, choices, branch } }: { view: RunView }) {
  return (
    <div className="asked">
      <h1 title={question}>{question}</h1>
      <ul className="choices" aria-label="Choices">
        {choices.map((choice, index) => (
          <li key={index} className={classes(letter(index) === branch.result?.answer && 'chosen')}>
            <b>{letter(index)}</b> {choice}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function FirstFailure({ view: { firstFailure, nodes, checks } }: { view: RunView }) {
  const node = nodes.find(({ ref }) => ref === firstFailure);
  if (!node) return null;
  const verdict = checks.flatMap(({ verdicts }) => verdicts).find(({ ref }) => ref === firstFailure);
  const subject = node.about ?? node.parent ?? node.ref;
  return (
    <span title={verdict?.reason ?? node.error}>
      <Icon name="error" className="bad" />
      First failure:{' '}
      <NodeLink to={subject}>
        {idOf(subject)}
        {verdict && `, ${words(verdict.criterion)}`}, round {node.round}
      </NodeLink>
    </span>
  );
}
