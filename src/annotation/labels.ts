import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { inputError } from '../errors';
import type { Branch, History } from '../graph/history';
import { storeOf, type Host } from '../runs/host';
import { brief } from '../text';
import { parseInput } from '../validation';
import { authorKey, credit, sameAuthor } from './authors';
import { Author, Finding, type Label, type Subject, type Target } from './label';
import { LabelFiles, type Line } from './label-files';
import { contentOf, placeLabels, runIdentity, subjectOf } from './subject';

export const labelFolderOf = (host: Pick<Host, 'folder'>) => join(storeOf(host).root, 'labels');

/** Oldest first, without those that their own author has replaced or withdrawn. */
function standing(lines: readonly Line[]) {
  const ended = new Set(
    lines.flatMap((line) =>
      ('withdraws' in line ? line.withdraws : (line.replaces ?? [])).map((id) => authorKey(line) + id),
    ),
  );
  return lines
    .filter((line): line is Label => !('withdraws' in line) && !ended.has(authorKey(line) + line.id))
    .sort((a, b) => Number(a.created > b.created) - Number(a.created < b.created));
}

/** One person may label the same thing in two clones. The later label holds. */
function latestOfEach(labels: readonly Label[]) {
  const latest = new Set(new Map(labels.map((label) => [authorKey(label) + contentOf(label.subject), label])).values());
  return labels.filter((label) => latest.has(label));
}

/** A workspace's labels, as they are on disk now. An author has at most one on each subject. */
export class Labels {
  private readonly files: LabelFiles;

  constructor(host: Pick<Host, 'folder'>) {
    this.files = new LabelFiles(labelFolderOf(host));
  }

  get folder() {
    return this.files.folder;
  }

  /** Changes whenever a label or the taxonomy does. */
  stamp() {
    return this.files.stamp();
  }

  /** Oldest first. */
  all() {
    const { lines, warnings } = this.files.read();
    return { labels: latestOfEach(standing(lines)), warnings };
  }

  /** About lines that could not be read. */
  warnings() {
    return this.files.read().warnings;
  }

  /** A run's labels from every branch, each with its place in this one. */
  on(history: History, branch: Branch) {
    return placeLabels(history, branch, latestOfEach(this.standingOn(runIdentity(history.header))));
  }

  /** Adds a label, in place of the author's earlier one on the same subject and of any in `instead`. */
  add(author: Author, at: { history: History; branch: Branch } & Target, finding: Finding, instead: Label[] = []) {
    const { question: text, truth } = at.history.header;
    const subject = subjectOf(at.history, at.branch, at);
    const context = { text: brief(text, 200), branch: at.branch.id, question: truth?.question, task: truth?.task };
    return this.write(author, subject, context, finding, instead);
  }

  /** Takes in labels from elsewhere as they are. None is added twice, or displaces one that is here. */
  adopt(labels: readonly Label[]) {
    const { lines } = this.files.read();
    const placeOf = (label: Label) => authorKey(label) + contentOf(label.subject);
    const [known, taken] = [new Set(lines.map(({ id }) => id)), new Set(standing(lines).map(placeOf))];
    const fresh = labels.filter(({ id }) => !known.has(id));
    const added = fresh.filter((label) => !taken.has(placeOf(label)));
    for (const label of added) this.files.append({ ...label, replaces: undefined });
    return { added: added.length, outranked: fresh.length - added.length };
  }

  /** Brings back a label that was replaced or withdrawn. */
  restore(label: Label) {
    return this.write(label, label.subject, label.context, label, []);
  }

  withdraw(author: Author, label: Label) {
    const line = stamp(author);
    if (!sameAuthor(line, label))
      throw inputError(`That label is by ${credit(label)}.`, 'Add your own: only its author can withdraw it.');
    this.files.append({ ...line, withdraws: this.idsOn(line, [label.subject]) });
  }

  private write(author: Author, subject: Subject, context: Label['context'], finding: Finding, instead: Label[]) {
    const line = stamp(author);
    const replaces = this.idsOn(line, [subject, ...instead.map((other) => other.subject)]);
    const said = parseInput(Finding, finding, 'That label cannot be saved', 'Correct it and save again.');
    const label: Label = { ...line, subject, context, ...said, ...(replaces.length > 0 && { replaces }) };
    this.files.append(label);
    return label;
  }

  private standingOn(run: string) {
    return standing(this.files.read().lines.filter((line) => 'withdraws' in line || line.subject.run === run));
  }

  private idsOn(author: Author, subjects: readonly Subject[]) {
    return subjects.flatMap((subject) =>
      this.standingOn(subject.run)
        .filter((label) => sameAuthor(label, author) && contentOf(label.subject) === contentOf(subject))
        .map(({ id }) => id),
    );
  }
}

function stamp(author: Author) {
  const checked = parseInput(Author, author, 'A label needs its annotator', 'Give a name.');
  return { version: 1 as const, id: randomUUID(), created: new Date().toISOString(), ...checked };
}
