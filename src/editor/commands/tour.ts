import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

let isKnown = false;

/** VS Code reads extensions' walkthroughs only once one is asked for, so the first request may show another page. */
export async function openWalkthrough({ extension }: vscode.ExtensionContext) {
  const open = () => vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#start`);
  await open();
  if (isKnown) return;
  isKnown = true;
  await sleep(400);
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  if (!tab || tab.input !== undefined || tab.label.includes('ReTAC')) return;
  await vscode.window.tabGroups.close(tab);
  await open();
}
