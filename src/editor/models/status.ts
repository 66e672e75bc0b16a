import * as vscode from 'vscode';
import { madeBy } from '../../models/names';
import { brief } from '../../text';
import { withoutIcons } from '../commands/notices';
import { chosenModel } from '../commands/settings';

/** Shows which model will answer the next question. */
export function registerModelStatus() {
  const item = vscode.window.createStatusBarItem('model', vscode.StatusBarAlignment.Right);
  const show = () => {
    const name = madeBy({ name: chosenModel() });
    item.text = `ReTAC: ${withoutIcons(brief(name.replace(/^local:.*[\\/]/, 'local:'), 40))}`;
    item.tooltip = `The model for new runs: ${name}. Click to choose another.`;
    item.show();
  };
  Object.assign(item, { name: 'ReTAC Model', command: 'retac.chooseModel' });
  show();
  return [item, vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('retac') && show())];
}
