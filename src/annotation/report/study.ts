// The labels that a report is about, run by run.
import { inputError, messageOf } from '../../errors';
import { isEvaluation, readEvaluation } from '../../evaluation/read';
import { isWrong } from '../../evaluation/scoring';
import { findBranch } from '../../graph/lookup';
import { groupBy } from '../../lists';
import type { Host } from '../../runs/host';
import { readRun } from '../../storage/run-reader';
import { byPerson } from '../authors';
import { conclusionsOf } from '../conclusions';
import { runsOf } from '../failures';
import type { Label } from '../label';
import { Labels } from '../labels';
import { runFilesAt } from '../../storage/run-search';
import { locate, type RunFile } from '../locate';
import { placeLabels } from '../subject';
import { readTaxonomy, type Taxonomy } from '../taxonomy';
import { localizationOf, type Localization } from './localization';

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

type Source = RunFile & { variant?: string; branch?: string };

export const firstErrorsIn = ({ conclusions }: Pick<StudiedRun, 'conclusions'>) =>
  conclusions.filter(({ verdict }) => verdict === 'first-error');

function studied(taxonomy: Taxonomy, all: Label[], source: Source | undefined): StudiedRun {
  if (!source) return { variant: undefined, labels: all, conclusions: conclusionsOf(all), localizations: [] };
  const history = readRun(source.file);
  // An evaluation scored one branch. What was said of a later edit is not about that answer.
  const scored = source.branch === undefined ? undefined : findBranch(history, source.branch);
  const labels = scored ? all.filter((label) => placeLabels(history, scored, [label])[0]?.target) : all;
  const conclusions = conclusionsOf(labels);
  const localizations = firstErrorsIn({ conclusions })
    .filter(byPerson)
    .flatMap((label) => {
      const branch = scored ?? history.branches.get(label.context.branch);
      return (branch && localizationOf(taxonomy, history, branch, label)) ?? [];
    });
  return { variant: source.variant, labels, conclusions, localizations };
}

/** `paths` are evaluations, runs, or folders of runs. With none, it is every label of the workspace. */
export function studyOf(host: Pick<Host, 'folder'>, paths: readonly string[], variant?: string): Study {
  const taxonomy = readTaxonomy(host);
  const { labels, warnings } = new Labels(host).all();
  const others = paths.filter((path) => !isEvaluation(path));
  const onlyEvaluations = paths.length > 0 && others.length === 0;
  if (variant !== undefined && !onlyEvaluations)
    throw inputError('Only an evaluation has variants.', "Name an evaluation's folder, or leave the variant out.");
  const evaluated = paths.filter(isEvaluation).flatMap((path) => runsOf(readEvaluation(path), { variant }));
  const named = [...evaluated, ...others.flatMap((path) => [...runFilesAt(path)])];
  const sources = locate<Source>(paths.length > 0 ? named : runFilesAt(host.folder), labels);

  const runs = [...groupBy(labels, ({ subject }) => subject.run)].flatMap(([identity, own]) => {
    const source = sources.get(identity);
    try {
      return source || paths.length === 0 ? studied(taxonomy, own, source) : [];
    } catch (error) {
      warnings.push(messageOf(error));
      return studied(taxonomy, own, undefined);
    }
  });
  const failures = onlyEvaluations ? evaluated.filter(({ score }) => isWrong(score)).length : undefined;
  return { taxonomy, runs: runs.filter((run) => run.labels.length > 0), failures, warnings };
}
