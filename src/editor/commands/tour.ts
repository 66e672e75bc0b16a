import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

/** VS Code reads extensions' walkthroughs only once one is asked for, so the first request may show another page. */
export async function openWalkthrough({ extension }: vscode.ExtensionContext) {
  for (let tries = 0; tries < 4; tries++) {
    await vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#start`);
    await sleep(300);
    if (vscode.window.tabGroups.activeTabGroup.activeTab?.label.includes('ReTAC')) return;
  }
}
