import * as vscode from 'vscode';
import { defaultAnnotator, ignoredWarning } from '../../annotation/git';
import type { Author } from '../../annotation/label';
import { Labels } from '../../annotation/labels';
import { DEFAULT_TAXONOMY, readTaxonomy } from '../../annotation/taxonomy';
import { annotationOf, type Annotation } from '../../annotation/view';
import { inputError, messageOf } from '../../errors';
import { findBranch } from '../../graph/lookup';
import type { LabelRequest } from '../../protocol';
import type { Host } from '../../runs/host';
import { notify } from '../commands/notices';
import type { OpenRun } from '../open-run';
import { requireTrust } from '../workbench';

const POLL_MS = 500;
export const NAME_SETTING = 'retac.annotator';

export const anotherRun = () => inputError('Another run is shown by now.', 'Nothing was labelled.');

const byFolder = new Map<string, Labelling>();

/** One workspace's labels, as all its pages share them. */
export class Labelling {
  readonly labels: Labels;
  private usualName: Promise<string> | undefined;
  private known: Author | undefined;
  private hasAskedGit = false;

  static of(host: Host) {
    const labelling = byFolder.get(host.folder) ?? new Labelling(host);
    byFolder.set(host.folder, labelling);
    return labelling;
  }

  private constructor(private readonly host: Pick<Host, 'folder'>) {
    this.labels = new Labels(host);
  }

  async author(): Promise<Author> {
    requireTrust();
    const set = vscode.workspace.getConfiguration().get<string>(NAME_SETTING)?.trim();
    const annotator = set || (await (this.usualName ??= defaultAnnotator(this.host.folder)));
    return (this.known = { annotator, madeBy: 'person' });
  }

  /** Polled, as runs are: git and other processes write labels too. `caughtUp` says that the watcher has just read them. */
  watch(onChange: () => void) {
    let seen = this.stamp();
    const refresh = () => {
      if (seen !== (seen = this.stamp())) onChange();
    };
    const look = () => void (vscode.workspace.isTrusted ? this.author() : Promise.resolve()).then(refresh);
    const poll = setInterval(look, POLL_MS);
    look();
    return { caughtUp: () => void (seen = this.stamp()), dispose: () => clearInterval(poll) };
  }

  /** Labels that cannot be read must not keep the run from showing. */
  annotationOf({ history }: OpenRun, branchId: string, blindTo?: Set<string>): Annotation {
    try {
      const branch = findBranch(history, branchId);
      const viewer = { taxonomy: readTaxonomy(this.host), author: this.known, blindTo };
      const annotation = annotationOf(branch, { ...viewer, labels: this.labels.on(history, branch) });
      return { ...annotation, warnings: this.labels.warnings() };
    } catch (error) {
      const likely = { nodes: {}, frame: [], box: [], run: [] };
      const empty = { annotator: undefined, labels: [], taxonomy: DEFAULT_TAXONOMY, likely };
      return { ...empty, blind: blindTo !== undefined, warnings: [messageOf(error)] };
    }
  }

  /** Refuses a label meant for another run, and a right value that the node could not hold. */
  async check(host: Host, run: OpenRun, { file, branch, target: { node }, finding: { rightValue } }: LabelRequest) {
    if (file !== run.file) throw anotherRun();
    if (!rightValue || node === undefined) return;
    const { editsFor } = await import('../../runs/editing');
    const settings = Object.entries(rightValue).map(([path, value]) => ({ node, path, value }));
    editsFor(host, run, findBranch(run.history, branch), settings);
  }

  async save(host: Host, run: OpenRun, request: LabelRequest) {
    const author = await this.author();
    await this.check(host, run, request);
    const { history } = run;
    this.labels.add(
      author,
      { history, branch: findBranch(history, request.branch), ...request.target },
      request.finding,
    );
    this.askGit();
  }

  async withdraw(id: string) {
    const author = await this.author();
    const label = this.labels.all().labels.find((one) => one.id === id);
    if (label) this.labels.withdraw(author, label);
  }

  /** Warns, once, if git will not carry the labels. */
  askGit() {
    if (this.hasAskedGit) return;
    this.hasAskedGit = true;
    void ignoredWarning(this.labels.folder).then((warning) => warning && notify('warning', warning));
  }

  private stamp() {
    try {
      return `${this.known?.annotator ?? ''} ${this.labels.stamp()}`;
    } catch (error) {
      return messageOf(error);
    }
  }
}
