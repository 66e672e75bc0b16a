import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import { findBranch, newestBranch } from '../../graph/lookup';
import { percentOf } from '../../progress';
import { REQUESTS, type HostSide, type Pictures, type Rival, type Snapshot, type WebviewSide } from '../../protocol';
import { boxesIn, contentsOf } from '../../snapshot';
import type { Progress } from '../../worker/api';
import { Labelling } from '../annotation/labelling';
import { hostFor } from '../host';
import { holdRun, type OpenRun } from '../open-run';
import { connect } from '../pages/channel';
import { bundleOf, pageFor } from '../pages/page';
import type { Workbench } from '../workbench';
import { RunPictures } from './pictures';
import { requestsAbout } from './requests';

/** One open run editor: it keeps its webview up to date with the run. */
export class Session implements vscode.Disposable {
  private held;
  private readonly served: HostSide;
  private readonly page;
  private readonly subscriptions: { dispose(): unknown }[];
  protected readonly labelling: Labelling;
  private readonly labelWatch;
  private readonly bundle: vscode.Uri;
  private readonly closed = new AbortController();
  private pictures: RunPictures | undefined;
  private shown: { branch: string; newest: string | undefined } | undefined;
  private loaded = false;
  private drawing: { isBehind: boolean } | undefined;
  /** What the page is told once it has loaded. */
  private waiting: (() => unknown) | undefined;

  constructor(
    protected readonly workbench: Workbench,
    file: string,
    readonly panel: vscode.WebviewPanel,
  ) {
    this.held = this.hold(file);
    this.bundle = bundleOf(workbench.context);
    this.labelling = Labelling.of(hostFor(workbench, file));
    this.labelWatch = this.labelling.watch(() => this.show());
    this.served = this.handlers();
    this.page = connect<WebviewSide, HostSide>(panel.webview, this.served, REQUESTS, [
      'show',
      'fail',
      'follow',
      'progress',
      'compareWith',
      'showSpace',
    ]);
    this.subscriptions = [
      this.labelWatch,
      panel.onDidChangeViewState(() => this.noteActive()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restorePictures()),
    ];
    try {
      this.currentPictures();
    } catch {
      // The page says what is wrong with the file once it has loaded.
      this.allow([]);
    }
    panel.webview.html = pageFor(panel.webview, this.bundle, 'run');
    this.noteActive();
  }

  get run(): OpenRun {
    return this.held.run;
  }

  compareWith(rival: Rival) {
    this.onceLoaded(() => this.page.compareWith(rival));
  }

  showSpace() {
    this.onceLoaded(() => this.page.showSpace());
  }

  private onceLoaded(tell: () => unknown) {
    if (this.loaded) tell();
    else this.waiting = tell;
  }

  /** Shows another run in the page as it is. */
  protected swap(file: string) {
    const before = this.held;
    this.held = this.hold(file);
    before.release.dispose();
    Object.assign(this.served, this.handlers());
    this.show();
  }

  private hold(file: string) {
    const held = holdRun(this.workbench, file);
    const { run } = held;
    const release = vscode.Disposable.from(
      run.onDidChange(() => void this.keepUp()),
      run.onDidFocus(({ focus, source }) => {
        if ((focus.branch ?? this.shown?.newest) !== this.shown?.branch) this.show();
        else if (source !== this) void this.page.follow(focus);
      }),
      run.onDidProgress(({ progress, node }) => this.report(progress, node)),
      held,
    );
    return { run, release };
  }

  private report(progress: Progress, node: string | undefined) {
    if (!this.loaded) return;
    const { message, partial } = progress;
    const percent = percentOf(progress);
    const fraction = percent && percent / 100;
    void this.page.progress({ node, message, fraction, boxes: node ? boxesIn({ detections: partial }, node) : [] });
  }

  protected handlers(): HostSide {
    const { workbench, run, labelling } = this;
    return {
      ...requestsAbout(workbench, run, this.closed.signal),
      ready: (remembered) => this.ready(remembered),
      select: ({ node }) => run.setFocus({ node }, this),
      showBranch: ({ branch }) => run.setFocus({ branch: findBranch(run.history, branch).id }, this),
      restorePictures: () => this.restorePictures(),
      label: (request) => labelling.save(hostFor(workbench, run.file), run, request).then(() => this.show()),
      withdrawLabel: ({ id }) => labelling.withdraw(id).then(() => this.show()),
      conclude: () => undefined,
      steer: () => undefined,
    };
  }

  private ready({ branch, node }: Parameters<HostSide['ready']>[0]) {
    const { focus } = this.run;
    if (focus.branch === undefined && focus.node === undefined) this.run.setFocus({ branch, node }, this);
    this.loaded = true;
    this.drawing = undefined;
    // Before the snapshot, which drops those of nodes that have finished.
    for (const { progress, node } of this.workbench.partialsOf(this.run.file)) this.report(progress, node);
    this.show();
    this.waiting?.();
    this.waiting = undefined;
  }

  /** A run can change faster than a large one is drawn. Those states are skipped, or the page would end up seconds behind. */
  private async keepUp() {
    if (this.drawing) return void (this.drawing.isBehind = true);
    const drawing = (this.drawing = { isBehind: this.loaded });
    while (drawing.isBehind && this.loaded && this.drawing === drawing) {
      drawing.isBehind = false;
      this.show();
      await this.page.caughtUp().catch(() => undefined);
    }
    if (this.drawing === drawing) this.drawing = undefined;
  }

  private show() {
    if (!this.loaded) return;
    const { run } = this;
    try {
      const { history, focus } = run;
      const newest = newestBranch(history)?.id;
      const isGone = focus.branch !== undefined && !history.branches.has(focus.branch);
      // Whoever was looking at the newest branch goes on to a newer one, such as the command line's.
      const isOvertaken = this.shown && focus.branch === this.shown.newest && focus.branch !== newest && !focus.cursor;
      if (isGone || isOvertaken) run.setFocus({ branch: undefined }, this);
      this.labelWatch.caughtUp();
      const snapshot = this.snapshot(this.currentPictures().state);
      this.shown = { branch: snapshot.view.branch.id, newest };
      void this.page.show(snapshot, run.focus);
    } catch (error) {
      this.shown = undefined;
      void this.page.fail({ message: messageOf(error) });
    }
  }

  protected snapshot(pictures: Pictures, view = this.run.view(), blindTo?: Set<string>): Snapshot {
    const { run } = this;
    const prelude = run.prelude();
    return {
      ...contentsOf(run.history, view),
      file: run.file,
      pictures,
      trusted: vscode.workspace.isTrusted,
      working: this.workbench.isWorkingOn(run.file),
      ...(prelude
        ? { prelude: { progress: prelude.progress, boxes: boxesIn({ detections: prelude.boxes }, '') } }
        : { annotation: this.labelling.annotationOf(run, view.branch.id, blindTo) }),
    };
  }

  /** Those of the run that the file holds now: it may have been replaced. */
  private currentPictures() {
    const { file, history } = this.run;
    if (this.pictures?.header !== history.header) {
      this.pictures?.dispose();
      this.pictures = new RunPictures(this.workbench, file, history.header, this.panel.webview, () => this.show());
      this.allow([this.pictures.folder]);
    }
    return this.pictures;
  }

  private restorePictures() {
    this.pictures?.lookAgain();
    this.show();
  }

  private allow(folders: vscode.Uri[]) {
    this.panel.webview.options = { enableScripts: true, localResourceRoots: [this.bundle, ...folders] };
  }

  protected noteActive() {
    if (this.panel.active || (this.panel.visible && !this.workbench.activeRun)) this.workbench.activeRun = this.run;
  }

  dispose() {
    this.loaded = false;
    this.closed.abort();
    this.page.$close();
    this.pictures?.dispose();
    this.held.release.dispose();
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
