// Debug configurations for users who have written none.
import { basename, resolve } from 'node:path';
import * as vscode from 'vscode';
import { withAgentSettings } from '../commands/agent';
import { askQuestion } from '../commands/ask';
import { pick } from '../commands/dialogs';
import { nameOf, pickMedia } from '../commands/media';
import { withoutIcons } from '../commands/notices';
import { withSubject } from '../commands/target';
import { findRuns } from '../find-runs';
import { promptAt } from '../prompts/prompt-file';
import type { Workbench } from '../workbench';

type Configuration = vscode.DebugConfiguration;

const launching = (name: string, rest: object): Configuration => ({ type: 'retac', request: 'launch', name, ...rest });

export const attachTo = (run: string, branch?: string): Configuration => ({
  type: 'retac',
  request: 'attach',
  name: basename(run),
  run,
  branch,
});

/** For a new launch.json. */
export const STARTERS: Configuration[] = [
  { ...attachTo('${file}'), name: 'Step through the open run' },
  launching("Replay the open run with today's prompts", { run: '${file}' }),
  launching('Ask about a video', {
    media: '${workspaceFolder}/video.mp4',
    question: 'Which appears first?',
    choices: ['couch', 'tv'],
  }),
];

/** The runs in a folder or the whole workspace, the newest first. */
export async function forRuns(folder?: vscode.WorkspaceFolder) {
  const uris = await findRuns(folder);
  const runs = await Promise.all(uris.map(async (uri) => ({ uri, ...(await vscode.workspace.fs.stat(uri)) })));
  return runs
    .sort((a, b) => b.mtime - a.mtime)
    .map(({ uri }) => ({ ...attachTo(uri.fsPath), name: vscode.workspace.asRelativePath(uri) }));
}

/** What F5 should do: try the prompt on screen on the open run, walk that run, or else ask. */
export function guess(workbench: Workbench) {
  const { activeRun } = workbench;
  const shown = vscode.window.activeTextEditor?.document.uri;
  if (shown?.path.endsWith('.retac')) return attachTo(shown.fsPath);
  if (!activeRun) return pickTarget(workbench);
  const { file, focus } = activeRun;
  if (!shown || !promptAt(shown)) return attachTo(file, focus.branch);
  const stopOnEntry = !vscode.debug.breakpoints.some(
    (one) => one.enabled && one instanceof vscode.SourceBreakpoint && promptAt(one.location.uri),
  );
  return launching(basename(file), { run: file, branch: focus.branch, stopOnEntry });
}

export const forSubject = (workbench: Workbench, argument: unknown) =>
  argument === undefined
    ? guess(workbench)
    : withSubject(workbench, argument, ({ run, branch }) => attachTo(run.file, branch.id));

async function pickTarget(workbench: Workbench) {
  const items = forRuns().then((runs) => [
    ...runs.map((run) => ({ label: `$(debug-alt) ${withoutIcons(run.name)}`, choose: () => run })),
    { label: '$(device-camera-video) Ask about a video…', alwaysShow: true, choose: () => question(workbench) },
    { label: '$(beaker) The sample', description: 'needs no key and no download', alwaysShow: true, choose: sample },
  ]);
  return (await pick(items, { title: 'Step through' }))?.choose();
}

async function sample() {
  const file = await vscode.commands.executeCommand<string | undefined>('retac.openSample');
  return file === undefined ? undefined : attachTo(file);
}

async function question(workbench: Workbench) {
  const media = await pickMedia();
  if (!media) return undefined;
  const title = `Ask about ${nameOf(media)}`;
  const asked = await askQuestion(workbench, title);
  return asked && launching(title, { media, ...asked });
}

/** Paths are from the workspace folder, and a new question takes the user's settings. The adapter validates. */
export function complete(folder: vscode.WorkspaceFolder | undefined, given: Configuration): Configuration {
  const base = (folder ?? vscode.workspace.workspaceFolders?.[0])?.uri.fsPath ?? '';
  const absolute = (path: unknown): unknown =>
    Array.isArray(path) ? path.map(absolute) : typeof path === 'string' && path ? resolve(base, path) : path;
  const paths = ['run', 'media', 'out']
    .filter((key) => key in given)
    .map((key) => [key, absolute(given[key])] as const);
  const named = typeof given.agent === 'string' ? given.agent : undefined;
  const { agent, frames, options } = withAgentSettings<{ agent?: string; frames?: number }>({ agent: named });
  // The console would take a third of the run editor's height to repeat it, so it opens when it has news.
  return {
    internalConsoleOptions: 'neverOpen',
    ...('run' in given ? {} : { agent, frames, ...options }),
    ...given,
    ...Object.fromEntries(paths),
  };
}
