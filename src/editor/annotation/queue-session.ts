import type * as vscode from 'vscode';
import { blindView } from '../../annotation/blind';
import type { EvaluatedRun } from '../../annotation/failures';
import type { Queue } from '../../annotation/queue';
import { inputError } from '../../errors';
import type { HostSide, Pictures, Snapshot } from '../../protocol';
import type { RunView } from '../../runs/view';
import { hostFor } from '../host';
import { holdRun } from '../open-run';
import { Session } from '../run-editor/session';
import type { Workbench } from '../workbench';
import { anotherRun } from './labelling';

interface QueueSettings {
  queue: Queue;
  blind: boolean;
  showReport(): unknown;
}

const refuse = () => Promise.reject(inputError('The queue only labels.', 'Open the run by itself for that.'));

const refsOf = ({ nodes }: RunView) => new Set(nodes.map(({ ref }) => ref));

/** The run editor's page, kept open while the runs in it change: a new tab would take several times as long. */
export class QueueSession extends Session {
  private ahead: { dispose(): void } | undefined;

  constructor(
    workbench: Workbench,
    first: EvaluatedRun,
    panel: vscode.WebviewPanel,
    private readonly settings: QueueSettings,
  ) {
    super(workbench, first.file, panel);
  }

  protected override handlers(): HostSide {
    const usual = super.handlers();
    return {
      ...usual,
      ready: () => usual.ready({}),
      inspect: async (request) => {
        const inspection = await usual.inspect(request);
        // Requests and replies quote the verifier's diagnoses, and the rest tells which nodes it sent back.
        return this.settings.blind ? { ...inspection, calls: [], why: [], previous: undefined } : inspection;
      },
      preview: refuse,
      recompute: refuse,
      compare: refuse,
      rehearse: refuse,
      conclude: async (request) => {
        await this.labelling.check(hostFor(this.workbench, this.run.file), this.run, request);
        // An evaluation's methods share one file for a question, and the check above may have waited.
        const { file, branch } = this.settings.queue.current ?? {};
        if (request.file !== file || request.branch !== branch) throw anotherRun();
        this.settings.queue.conclude(request.target, request.finding);
        this.follow();
        this.labelling.askGit();
      },
      steer: ({ action }) => {
        const { queue } = this.settings;
        if (action === 'report') return this.settings.showReport();
        if (action === 'undo') queue.undo();
        else queue.move(action === 'next' ? 1 : -1);
        this.follow();
      },
    };
  }

  protected override snapshot(pictures: Pictures): Snapshot {
    const { queue, blind } = this.settings;
    const whole = this.run.view(queue.current?.branch);
    const view = blind ? blindView(whole) : whole;
    return {
      ...super.snapshot(pictures, view, blind ? refsOf(view) : undefined),
      ...(blind && { checkedStages: [] }),
      // Asking again would make a branch that the evaluation does not have.
      asked: [],
      working: false,
      queue: { ...queue.view(), upcoming: this.readAhead() },
    };
  }

  /** Commands such as Rerun must not act on a run that has no editor of its own. */
  protected override noteActive() {
    return undefined;
  }

  private follow() {
    const { current } = this.settings.queue;
    if (current) this.swap(current.file);
  }

  /** Keeps the next run folded, and gives the digests of its frames for the page to fetch. */
  private readAhead() {
    const { upcoming } = this.settings.queue;
    const before = this.ahead;
    const held = (this.ahead = upcoming && holdRun(this.workbench, upcoming.file));
    before?.dispose();
    try {
      return held?.run.history.header.sampling.frames.map(({ digest }) => digest) ?? [];
    } catch {
      // The queue says what is wrong with it on getting there.
      return [];
    }
  }

  override dispose() {
    this.ahead?.dispose();
    super.dispose();
  }
}
