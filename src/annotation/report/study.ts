// The labels that a report is about, run by run.
import { inputError, messageOf } from '../../errors';
import { folderOf, isEvaluation, readEvaluation } from '../../evaluation/read';
import { isWrong } from '../../evaluation/scoring';
import type { History } from '../../graph/history';
import { findBranch } from '../../graph/lookup';
import { groupBy, unique } from '../../lists';
import type { Host } from '../../runs/host';
import { readRun } from '../../storage/run-reader';
import { byPerson } from '../authors';
import { conclusionsOf } from '../conclusions';
import { runsOf, type EvaluatedRun } from '../failures';
import type { Label } from '../label';
import { Labels } from '../labels';
import { runFilesAt } from '../../storage/run-search';
import { locate, type RunFile } from '../locate';
import { placeLabels } from '../subject';
import { readTaxonomy, type Taxonomy } from '../taxonomy';
import { localizationsOf, type Localization } from './localization';

export interface StudiedRun {
  /** Of an evaluation's run. */
  variant: string | undefined;
  labels: Label[];
  /** At most one for each author. */
  conclusions: Label[];
  /** The verifier against each person's first error. Empty if the run's file was not found. */
  localizations: Localization[];
}

export interface Study {
  taxonomy: Taxonomy;
  runs: StudiedRun[];
  /** How many wrong answers there are to label, if only evaluations were named. */
  failures: number | undefined;
  warnings: string[];
}

type Source = RunFile | EvaluatedRun;

export const firstErrorsIn = ({ conclusions }: Pick<StudiedRun, 'conclusions'>) =>
  conclusions.filter(({ verdict }) => verdict === 'first-error');

const unlocated = (labels: Label[]): StudiedRun => ({
  variant: undefined,
  labels,
  conclusions: conclusionsOf(labels),
  localizations: [],
});

/**
 * The labels that are about an evaluation's answer: not those on a later edit, nor those on a node that a variant
 * which was right shares with one that was wrong.
 */
function labelsOn(history: History, { branch, score }: EvaluatedRun, all: Label[]) {
  const placed = placeLabels(history, findBranch(history, branch), all);
  const held = all.filter((_, index) => placed[index]?.target);
  const isOwn = ({ context }: Label) => context.branch === branch;
  // The last one is the conclusion.
  return [...held.filter((label) => !isOwn(label) && isWrong(score)), ...held.filter(isOwn)];
}

/** `sources` share one file. */
function studied(taxonomy: Taxonomy, all: Label[], file: string, sources: Source[]): StudiedRun[] {
  const history = readRun(file);
  const evaluated = sources.filter((source) => 'branch' in source);
  return (evaluated.length > 0 ? evaluated : [undefined]).map((scored) => {
    const labels = scored ? labelsOn(history, scored, all) : all;
    const conclusions = conclusionsOf(labels);
    const errors = firstErrorsIn({ conclusions }).filter(byPerson);
    const localizations = [...groupBy(errors, ({ context }) => scored?.branch ?? context.branch)].flatMap(
      ([id, own]) => {
        const branch = history.branches.get(id);
        return branch ? localizationsOf(taxonomy, history, branch, own) : [];
      },
    );
    return { variant: scored?.variant, labels, conclusions, localizations };
  });
}

/** `paths` are evaluations, runs, or folders of runs. With none, it is every label of the workspace. */
export function studyOf(host: Pick<Host, 'folder'>, paths: readonly string[], variant?: string): Study {
  const taxonomy = readTaxonomy(host);
  const { labels, warnings } = new Labels(host).all();
  const others = paths.filter((path) => !isEvaluation(path));
  const onlyEvaluations = paths.length > 0 && others.length === 0;
  if (variant !== undefined && !onlyEvaluations)
    throw inputError('Only an evaluation has variants.', "Name an evaluation's folder, or leave the variant out.");
  const folders = unique(paths.filter(isEvaluation).map(folderOf));
  const evaluated = folders.flatMap((folder) => runsOf(readEvaluation(folder), { variant }));
  const files = (paths.length > 0 ? others : [host.folder]).flatMap((path) => [...runFilesAt(path)]);
  const sources = locate<Source>([...evaluated, ...files], labels);

  const runs = [...groupBy(labels, ({ subject }) => subject.run)].flatMap(([identity, own]) => {
    const same = sources.get(identity) ?? [];
    if (!same[0]) return paths.length > 0 ? [] : unlocated(own);
    try {
      return studied(taxonomy, own, same[0].file, same);
    } catch (error) {
      warnings.push(messageOf(error));
      return unlocated(own);
    }
  });
  const failures = onlyEvaluations ? evaluated.filter(({ score }) => isWrong(score)).length : undefined;
  return { taxonomy, runs: runs.filter((run) => run.labels.length > 0), failures, warnings };
}
