import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import { REQUESTS, type HostSide, type Overview, type PageSide, type Surroundings } from '../../evaluation-protocol';
import { OUTCOMES_FILE, type Evaluation } from '../../evaluation/format';
import { readEvaluation } from '../../evaluation/read';
import { chartSvg } from '../../evaluation/reports/chart';
import { questionsOf, runsMatching, type Filter } from '../../evaluation/reports/listing';
import { reportOf, type Report } from '../../evaluation/reports/report';
import { isLocked } from '../../storage/lock';
import { wrongBelow } from '../commands/settings';
import { promptAt } from '../prompts/prompt-file';
import { connect } from '../pages/channel';
import { bundleOf, openAsText, pageFor } from '../pages/page';
import { saveAs } from '../pages/save-as';
import type { Workbench } from '../workbench';
import { manifestIn, pickEvaluation } from './folders';
import { overviewOf, saveTables } from './overview';

const POLL_MS = 400;
/** While an evaluation grows, following it takes at most one part in this many of the extension host's time. */
const PATIENCE = 8;

/** One open evaluation: it keeps its page up to date with the folder, and answers its requests. */
class Session {
  private readonly page;
  private readonly subscriptions: vscode.Disposable[];
  private shown: { evaluation: Evaluation; report: Report; overview: Overview } | undefined;
  private surroundings: Surroundings | undefined;
  private rival: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private stamp = '';
  private isLoaded = false;

  constructor(
    private readonly workbench: Workbench,
    private readonly folder: string,
    private readonly panel: vscode.WebviewPanel,
  ) {
    const bundle = bundleOf(workbench.context);
    this.page = connect<PageSide, HostSide>(panel.webview, this.handlers(), REQUESTS, ['show', 'surround', 'fail']);
    panel.webview.options = { enableScripts: true, localResourceRoots: [bundle] };
    panel.webview.html = pageFor(panel.webview, bundle, 'evaluation');
    // The folder is read while the page loads, once the page has been sent off.
    this.timer = setTimeout(() => this.follow(), 20);
    const outdate = () => (this.stamp = '');
    this.subscriptions = [
      vscode.workspace.onDidSaveTextDocument(({ uri }) => promptAt(uri) && outdate()),
      vscode.workspace.onDidGrantWorkspaceTrust(outdate),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('retac') && outdate()),
    ];
  }

  private handlers(): HostSide {
    const { folder } = this;
    const matching = (filter: Filter) => (this.shown ? runsMatching(this.shown.evaluation, filter, wrongBelow()) : []);
    const save = (name: string, text: string) => saveAs(folder, { name, text });
    return {
      ready: () => {
        this.isLoaded = true;
        if (this.shown) return this.tell();
        this.stamp = '';
        this.follow();
      },
      list({ filter, most }) {
        const runs = matching(filter);
        return Promise.resolve({ runs: runs.length, questions: questionsOf(runs).length, shown: runs.slice(0, most) });
      },
      open: async ({ run, branch, earlier }) => {
        const file = resolve(earlier ? (this.rival ?? folder) : folder, run);
        await vscode.commands.executeCommand('retac.reveal', { file, branch });
      },
      saveIds: ({ of }) => {
        const changed = this.surroundings?.against?.changed.filter(({ change }) => change === of) ?? [];
        const ids = questionsOf(typeof of === 'string' ? changed : matching(of));
        return save(`${typeof of === 'string' ? of : 'ids'}.txt`, ids.map((id) => `${id}\n`).join(''));
      },
      saveTables: ({ titles }) => {
        const tables = [...(this.shown?.report.tables ?? []), ...(this.surroundings?.against?.tables ?? [])];
        return saveTables(
          folder,
          tables.filter(({ title }) => titles.includes(title)),
        );
      },
      saveChart: ({ name }) => {
        const found = this.shown?.report.charts.find((chart) => chart.name === name);
        return found && save(`${name}.svg`, chartSvg(found.chart, found.sources));
      },
      pickRival: async () => {
        const rival = await pickEvaluation(`Compare ${basename(folder)} with`, folder);
        if (rival !== undefined) await this.surround(rival);
      },
      cancel: () => this.workbench.cancel(manifestIn(folder)),
      openAsText: () => openAsText(manifestIn(folder)),
      async command({ command, filter }) {
        const narrowed = filter && { variant: filter.variant || undefined, questions: questionsOf(matching(filter)) };
        await vscode.commands.executeCommand(command, { folder, wrongBelow: wrongBelow(), ...narrowed });
      },
    };
  }

  /** Polled: the folder may be outside the workspace or on a share, and a killed writer changes no file. */
  private follow() {
    clearTimeout(this.timer);
    const started = performance.now();
    if (!this.shown || this.panel.visible) this.show();
    this.timer = setTimeout(() => this.follow(), Math.max(POLL_MS, PATIENCE * (performance.now() - started)));
  }

  private show() {
    const { folder, workbench } = this;
    const files = [manifestIn(folder), join(folder, OUTCOMES_FILE)] as const;
    try {
      const running = workbench.isWorkingOn(files[0]) ? 'here' : isLocked(files[1]) ? 'elsewhere' : undefined;
      const stats = files.map((file) => statSync(file, { throwIfNoEntry: false }));
      const stamp = JSON.stringify([running, stats.map((stat) => [stat?.size, stat?.mtimeMs])]);
      if (stamp === this.stamp) return;
      this.stamp = stamp;
      const evaluation = readEvaluation(folder);
      const report = reportOf([evaluation], wrongBelow());
      this.shown = { evaluation, report, overview: overviewOf(evaluation, report, running) };
      this.tell();
    } catch (error) {
      this.shown = undefined;
      if (this.isLoaded) void this.page.fail({ message: messageOf(error) });
    }
  }

  private tell() {
    if (!this.isLoaded || !this.shown) return;
    void this.page.show(this.shown.overview);
    // A rival or a prompt that cannot be read leaves this evaluation as readable as it was.
    setTimeout(() => void this.surround(this.rival).catch(() => undefined), POLL_MS / 2);
  }

  private async surround(wanted: string | undefined) {
    const { surroundingsOf } = await import('./surroundings');
    if (!this.shown) return;
    const { rival, ...surroundings } = surroundingsOf(this.workbench, this.shown.evaluation, wanted);
    [this.rival, this.surroundings] = [rival, surroundings];
    void this.page.surround(surroundings);
  }

  dispose() {
    clearTimeout(this.timer);
    this.shown = undefined;
    this.page.$close();
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}

export function serve(workbench: Workbench, manifest: vscode.Uri, panel: vscode.WebviewPanel) {
  const session = new Session(workbench, dirname(manifest.fsPath), panel);
  panel.onDidDispose(() => session.dispose());
}
