// Criteria that did not pass, in the Problems panel, for the branch that each open run shows.
import * as vscode from 'vscode';
import { brief } from '../../text';
import type { Target } from '../commands/target';
import { holdRun, type OpenRun } from '../open-run';
import type { Workbench } from '../workbench';
import { PROBLEM_SCHEME } from './register';

const addressOf = (target: Target) =>
  vscode.Uri.from({
    scheme: PROBLEM_SCHEME,
    path: `${vscode.Uri.file(target.file).path} (${encodeURIComponent(target.branch ?? '')})`,
    fragment: JSON.stringify(target),
  });

function problemsOf(run: OpenRun): [vscode.Uri, vscode.Diagnostic[]][] {
  const { branch, checks } = run.view();
  const { Error: error, Warning, Information } = vscode.DiagnosticSeverity;
  const lastRound = checks.at(-1)?.round;
  const failing = checks.flatMap((check) =>
    check.verdicts.filter(({ result }) => result !== 'PASS').map((verdict) => ({ check, verdict })),
  );
  return failing.map(
    ({ check: { round, stage, proposal, recovery }, verdict: { criterion, target, result, reason, ref } }) => {
      const then = recovery && proposal ? ` Then: ${proposal.action}.` : '';
      const message = `${criterion} of ${target}: ${result}. ${brief(reason, 600)}${then}`;
      const severity = round !== lastRound ? Information : result === 'FAIL' ? error : Warning;
      const problem = new vscode.Diagnostic(new vscode.Range(0, 0, 0, 0), message, severity);
      Object.assign(problem, { source: 'ReTAC', code: `${stage}, round ${round}` });
      return [addressOf({ file: run.file, branch: branch.id, node: ref }), [problem]];
    },
  );
}

/** Keeps one run's problems up to date until it is disposed. */
export function watch(workbench: Workbench, file: string) {
  const held = holdRun(workbench, file);
  const collection = vscode.languages.createDiagnosticCollection();
  let shown = '';
  const update = () => {
    let problems: ReturnType<typeof problemsOf> = [];
    try {
      problems = problemsOf(held.run);
    } catch {
      // The run's editor says why it cannot be read.
    }
    // Setting the same again would lose the panel's selection.
    if (shown === (shown = JSON.stringify(problems))) return;
    collection.clear();
    collection.set(problems);
  };
  update();
  return vscode.Disposable.from(held.run.onDidChange(update), held.run.onDidFocus(update), collection, held);
}
