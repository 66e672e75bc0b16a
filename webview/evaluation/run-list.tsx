import type { KeyboardEvent, ReactNode } from 'react';
import type { Outcome } from '../../src/evaluation/format';
import { isWrong } from '../../src/evaluation/scoring';
import { Icon } from '../controls';
import { attempt, host } from './state';

/** Up and down go from run to run, since Tab would take long. */
function onKeyDown(event: KeyboardEvent) {
  const row = (event.target as Element).closest('tr');
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (!next) return;
  next.querySelector('button')?.focus();
  event.preventDefault();
}

export function RunList({
  label,
  columns,
  children,
}: {
  label: string;
  columns: (string | false)[];
  children: ReactNode;
}) {
  return (
    <div className="scrolls">
      <table className="list" aria-label={label}>
        <thead>
          <tr>
            {columns.map(
              (name) =>
                name && (
                  <th key={name} scope="col">
                    {name}
                  </th>
                ),
            )}
          </tr>
        </thead>
        <tbody onKeyDown={onKeyDown}>{children}</tbody>
      </table>
    </div>
  );
}

/** Opens the run at its branch. A question that failed before it had a run has nothing to open. */
export function RunLink({
  to: { run, branch },
  earlier = false,
  children,
}: {
  to: Outcome;
  earlier?: boolean;
  children: ReactNode;
}) {
  if (run === null) return children;
  return (
    <button type="button" className="link" onClick={() => attempt(host.open({ run, branch, earlier }))}>
      {children}
    </button>
  );
}

export function Answer({ of: { answer, score, metric }, wrongBelow }: { of: Outcome; wrongBelow: number }) {
  const [icon, tone, word] = isWrong(score, wrongBelow) ? ['close', 'bad', 'Wrong'] : ['check', 'good', 'Right'];
  return (
    <span className="given">
      {score !== null && <Icon name={icon} className={tone} />}
      {score !== null && <span className="unseen">{word}: </span>}
      {answer ?? 'None'}
      {metric === 'relative' && score !== null && <span className="quiet"> ({score.toFixed(1)})</span>}
    </span>
  );
}
