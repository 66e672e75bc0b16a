import * as vscode from 'vscode';
import { framesAt } from '../../debug/stack';
import { shownNode } from '../../runs/stepping/places';
import type { Stepper } from '../../runs/stepping/stepper';
import { notifyOfError } from '../commands/notices';
import { holdRun, type Focus, type OpenRun } from '../open-run';
import { runTabs } from '../run-tabs';
import type { Workbench } from '../workbench';

/** Keeps a debugging session and its run's editor on the same node. */
export class Link implements vscode.Disposable {
  private run: OpenRun | undefined;
  private subscriptions: { dispose(): unknown }[] = [];
  /** The selection as this last knew it, to tell a new one from other changes of focus. */
  private known: Focus = {};

  constructor(
    private readonly workbench: Workbench,
    private readonly session: vscode.DebugSession,
    private readonly stepper: Stepper,
  ) {}

  running() {
    const { file, branch } = this.stepper.course.walk;
    if (this.run?.file !== file) this.join(file);
    // A step through what is recorded is over at once, and clearing the cursor for it would only flicker.
    if (this.stepper.course.isLive || this.known.branch !== branch.id)
      this.show({ branch: branch.id, cursor: undefined });
  }

  stopped() {
    const { place, course } = this.stepper;
    const node = shownNode(place);
    this.show({ branch: course.walk.branch.id, cursor: node, ...(node !== undefined && { node }) });
  }

  dispose() {
    this.show({ cursor: undefined });
    for (const subscription of this.subscriptions.splice(0)) subscription.dispose();
    this.run = undefined;
  }

  private join(file: string) {
    this.dispose();
    const held = holdRun(this.workbench, file);
    this.run = held.run;
    this.subscriptions = [
      held.run.onDidFocus(({ focus }) => this.follow(focus)),
      vscode.debug.onDidChangeActiveStackItem((item) => this.showFrame(item)),
      held,
    ];
    if (!runTabs().includes(file)) void this.workbench.openEditor(file);
  }

  private show(change: Focus) {
    this.known = { ...this.run?.focus, ...change };
    this.run?.setFocus(change, this);
  }

  private follow(focus: Focus) {
    const { node, branch } = focus;
    const isNew = node !== this.known.node || branch !== this.known.branch;
    this.known = focus;
    try {
      if (isNew && node !== undefined) this.stepper.goTo(node, branch);
    } catch (error) {
      notifyOfError(error);
    }
  }

  /** Picking an outer frame selects its node, and leaves the cursor where it is. */
  private showFrame(item: typeof vscode.debug.activeStackItem) {
    if (item?.session.id !== this.session.id || !(item instanceof vscode.DebugStackFrame)) return;
    const frame = framesAt(this.stepper, undefined)[item.frameId - 1];
    const node = frame && shownNode(frame.place);
    if (node !== undefined && node !== this.known.node) this.show({ node });
  }
}
