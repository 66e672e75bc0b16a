// The page's requests that are about its run, and need nothing of the editor that shows it.
import * as vscode from 'vscode';
import { findBranch } from '../../graph/lookup';
import { KeptDrafts, type HostSide } from '../../protocol';
import { compare } from '../../runs/compare';
import { pictureOf } from '../../runs/frames';
import { storeFor, type Host } from '../../runs/host';
import { readRun } from '../../storage/run-reader';
import { hostFor } from '../host';
import type { OpenRun } from '../open-run';
import { openAsText } from '../pages/page';
import { saveAs } from '../pages/save-as';
import { requireTrust, type Workbench } from '../workbench';

const replaying = () => import('./replaying');

/** `closed` ends a rebuild of points that nobody is waiting for. */
export function requestsAbout(workbench: Workbench, run: OpenRun, closed: AbortSignal) {
  const { file } = run;
  const { workspaceState } = workbench.context;
  const draftsKey = `drafts ${file}`;

  /** For a request that writes no run, but may have to rebuild frames or points. */
  async function working<T>(job: (host: Host) => Promise<T>) {
    const host = hostFor(workbench, file);
    try {
      return await job(host);
    } finally {
      host.worker.stop();
    }
  }

  return {
    keepDrafts: (kept) => workspaceState.update(draftsKey, Object.keys(kept.drafts).length > 0 ? kept : undefined),
    keptDrafts: () => Promise.resolve(KeptDrafts.safeParse(workspaceState.get(draftsKey)).data),
    inspect: async ({ branch, node }) => (await replaying()).inspect(hostFor(workbench, file), run, branch, node),
    preview: async (change) => (await replaying()).previewChange(hostFor(workbench, file), run, change),
    rehearse(change) {
      requireTrust();
      return working(async (host) => (await replaying()).rehearse(host, run, change));
    },
    async recompute(change) {
      const { recompute } = await replaying();
      await workbench.work(file, (host, hooks) => recompute(host, file, change, hooks));
    },
    cancel: () => workbench.cancel(file),
    compare({ branch, rival }) {
      const { history } = run;
      const other = rival.file === file ? history : readRun(rival.file);
      const before = { history: other, branch: findBranch(other, rival.branch) };
      return Promise.resolve(compare(before, { history, branch: findBranch(history, branch) }));
    },
    picture: ({ digest }) => pictureOf(storeFor(hostFor(workbench, file), file, run.history.header), digest),
    points: ({ cloud }) =>
      working(async (host) =>
        (await replaying()).pointsOf(host, run, cloud, { rebuild: vscode.workspace.isTrusted, signal: closed }),
      ),
    save: (request) => saveAs(hostFor(workbench, file).folder, request),
    openAsText: () => openAsText(file),
    async command({ command, ...place }) {
      await vscode.commands.executeCommand(command, { file, ...place });
    },
  } satisfies Partial<HostSide>;
}
