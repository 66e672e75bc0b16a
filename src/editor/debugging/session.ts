import * as vscode from 'vscode';
import { Adapter } from '../../debug/adapter';
import { Stepper } from '../../runs/stepping/stepper';
import { hostFor } from '../host';
import { savePrompts } from '../prompts/prompt-file';
import { plainNotice, type Workbench } from '../workbench';
import { Link } from './link';

export function adapterFor(workbench: Workbench, session: vscode.DebugSession) {
  const stepper = new Stepper({
    hostFor: (path) => hostFor(workbench, path),
    work: (path, job, hooks) => savePrompts().then(() => workbench.work(path, job, hooks)),
  });
  const link = new Link(workbench, session, stepper);
  stepper.on('running', () => link.running());
  stepper.on('stopped', () => link.stopped());
  stepper.on('output', (_, kind) => {
    if (kind !== 'trace')
      void vscode.commands.executeCommand('workbench.panel.repl.view.focus', { preserveFocus: true });
  });
  stepper.on('ended', () => link.dispose());
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- VS Code only calls `dispose`.
  return new vscode.DebugAdapterInlineImplementation(new Adapter(stepper, plainNotice));
}
