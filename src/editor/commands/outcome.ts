import * as vscode from 'vscode';
import { cancelled } from '../../errors';
import type { Finished } from '../../runs/execute';
import { describeCost, spellAnswer } from '../../runs/wording';
import { viewOf } from '../../runs/view';
import { notify, notifyOfError, withoutIcons } from './notices';

/** What a command that ran a branch returns to its caller. */
export const outcomeOf = ({ file, branch, result }: Finished) => ({ file, branch, ...result });

/** An answer is already on screen in the run editor, so only a run that did not finish interrupts. */
export function announce(finished: Finished) {
  const { file, branch, result, history } = finished;
  const target = { file, branch };
  if (result.status !== 'FAILED') {
    const { choices, cost } = viewOf(history, branch);
    const said = `ReTAC: ${spellAnswer(result.answer, choices)}, ${result.status} (${describeCost(cost.new)})`;
    vscode.window.setStatusBarMessage(withoutIcons(said), 10_000);
  } else if (result.note === cancelled().message) {
    notify('info', 'Cancelled. Every finished call is kept.', { Resume: ['retac.rerun', target] });
  } else {
    notifyOfError(result.note ?? 'The run failed.', {
      Resume: ['retac.rerun', target],
      'Rerun with Model': ['retac.rerunWithModel', target],
    });
  }
  return outcomeOf(finished);
}
