import { isWrong, scoreAnswer } from '../../src/evaluation/scoring';
import type { RunView } from '../../src/runs/view';
import { spellAnswer } from '../../src/runs/wording';
import { Icon } from '../controls';
import { words } from '../names';

/** What an evaluation's run is scored against, and the shown branch's score. */
export function Truth({ view: { truth, choices, branch } }: { view: RunView }) {
  if (!truth) return null;
  const { benchmark, question, task, answer, metric } = truth;
  const score = answer !== null && branch.result ? scoreAnswer(branch.result.answer, answer, metric) : null;
  const [icon, tone] = isWrong(score) ? ['error', 'bad'] : ['pass', 'good'];
  return (
    <span className="truth">
      {score !== null && <Icon name={icon} className={tone} />}
      {answer !== null && (
        <>
          Truth <b>{spellAnswer(answer, choices)}</b>
          {score !== null && `, score ${score.toFixed(metric === 'exact' ? 0 : 1)}`}{' '}
        </>
      )}
      <span className="quiet">
        {words(task)} ({benchmark}, question {question})
      </span>
    </span>
  );
}
