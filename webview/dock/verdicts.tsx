import { groupBy } from '../../src/lists';
import type { Snapshot } from '../../src/protocol';
import type { CheckView, NodeView, VerdictView } from '../../src/runs/view';
import { Icon } from '../controls';
import { classes, shortName, words } from '../names';
import { NodeLink } from '../notice';
import { useStore } from '../state/store';

const RESULT_LOOK = { PASS: ['pass', 'good'], FAIL: ['error', 'bad'], UNKNOWN: ['question', 'doubt'] } as const;

const ORIGINS: Record<VerdictView['origin'], string> = {
  fresh: 'Asked in this round',
  cached: 'Reused: nothing that it read had changed',
  recheck: 'Asked again, since a later stage doubted it',
  audit: 'Worked out by code',
  edited: 'Set by you',
};

export function Verdicts({ snapshot: { view, checkedStages } }: { snapshot: Snapshot }) {
  const { checks, nodes, branch } = view;
  if (checks.length === 0) return <p className="quiet">Nothing has been checked in this branch.</p>;
  const rounds = [...groupBy(checks, ({ round }) => round)];
  return (
    <table className="verdicts">
      <thead>
        <tr>
          <th scope="col">Round</th>
          {checkedStages.map((stage) => (
            <th key={stage} scope="col">
              {stage}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rounds.map(([round, own]) => (
          <tr key={round}>
            <th scope="row">{round}</th>
            {checkedStages.map((stage) => {
              const ofStage = own.filter((check) => check.stage === stage);
              const isAwaited = branch.status === 'RUNNING' && own.every(({ result }) => result === 'PASS');
              return (
                <td key={stage} data-stage={stage}>
                  {ofStage.length === 0 && <span className="quiet">{isAwaited ? 'waiting' : 'not run'}</span>}
                  {ofStage.map((check) => (
                    <Check key={check.ref} check={check} nodes={nodes} />
                  ))}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Check({ check, nodes }: { check: CheckView; nodes: NodeView[] }) {
  const { verdicts, proposal, round, result } = check;
  const recovery = nodes.find(({ ref }) => ref === check.recovery);
  const named = (target: string) =>
    nodes.find(
      (node) => !node.parent && shortName(node) === target && (node.lasting === true || node.rounds.includes(round)),
    );
  return (
    <div className="check-list">
      <ul>
        {verdicts.map((verdict, index) => (
          <Verdict key={index} verdict={verdict} />
        ))}
      </ul>
      {proposal && result !== 'PASS' && (
        <p className="proposal">
          Proposes <b>{proposal.action}</b>{' '}
          {proposal.targets.map((target, index) => {
            const node = named(target);
            return <span key={index}>{node ? <NodeLink to={node.ref}>{target}</NodeLink> : target} </span>;
          })}
          <span className="quiet">{proposal.revision}</span>{' '}
          {recovery ? <NodeLink to={recovery.ref}>Taken: {recovery.summary}</NodeLink> : 'Not taken.'}
        </p>
      )}
    </div>
  );
}

export function Verdict({ verdict }: { verdict: VerdictView }) {
  const { ref, criterion, target, about, result, reason, origin } = verdict;
  const isSelected = useStore(({ selected }) => selected === ref);
  const [icon, tone] = RESULT_LOOK[result];
  return (
    <li className={classes('verdict-line', tone, isSelected && 'selected')}>
      <Icon name={icon} className={tone} />
      <span>
        <span className={tone === 'good' ? 'unseen' : 'result'}>{result} </span>
        <NodeLink to={ref}>{words(criterion)}</NodeLink> of {about ? <NodeLink to={about}>{target}</NodeLink> : target}
      </span>
      <span className={`origin ${origin}`} title={ORIGINS[origin]}>
        {origin}
      </span>
      <span className="reason" title={reason}>
        {reason}
      </span>
    </li>
  );
}
