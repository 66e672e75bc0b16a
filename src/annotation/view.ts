// A run's labels as a page shows them.
import type { Branch } from '../graph/history';
import { credit, sameAuthor } from './authors';
import { Finding, type Author, type Target } from './label';
import type { PlacedLabel } from './subject';
import { describeSubject } from './wording';
import { likelyStages, type Taxonomy } from './taxonomy';

export interface LabelView {
  id: string;
  /** Says so if it is a program or a model. */
  author: string;
  madeBy: Author['madeBy'];
  mine: boolean;
  finding: Finding;
  /** Absent if this branch does not hold what was labelled. */
  target: Target | undefined;
  about: string;
  /** The branch that it was made on. */
  branch: string;
}

export interface Annotation {
  /** Who is labelling. Absent where nothing can be labelled. */
  annotator: string | undefined;
  /** The verifier and other authors' labels were left out before this reached the page. */
  blind: boolean;
  labels: LabelView[];
  taxonomy: Taxonomy;
  /** The ids of the stages that a fault is likely to lie in, the likeliest first: by a node's ref, and for the rest. */
  likely: { nodes: Record<string, string[]> } & Record<'frame' | 'box' | 'run', string[]>;
  warnings: string[];
}

interface Viewer {
  labels: readonly PlacedLabel[];
  taxonomy: Taxonomy;
  author: Author | undefined;
  /** The refs that a blind annotator is shown. */
  blindTo?: Set<string> | undefined;
}

export function annotationOf(branch: Branch, { labels, taxonomy, author, blindTo }: Viewer): Annotation {
  const isShown = (ref: string | undefined) => ref === undefined || !blindTo || blindTo.has(ref);
  const views = labels.map((label): LabelView => ({
    id: label.id,
    author: credit(label),
    madeBy: label.madeBy,
    mine: author !== undefined && sameAuthor(label, author),
    finding: Finding.parse(label),
    target: isShown(label.target?.node) ? label.target : undefined,
    about: describeSubject(label.subject),
    branch: label.context.branch,
  }));
  const likely = (labelled: Parameters<typeof likelyStages>[1]) => likelyStages(taxonomy, labelled, branch);
  const visits = [...branch.visits.values()].filter(({ ref }) => isShown(ref));
  return {
    annotator: author?.annotator,
    blind: blindTo !== undefined,
    labels: views.filter(({ mine }) => mine || !blindTo),
    taxonomy,
    likely: {
      nodes: Object.fromEntries(visits.map((visit) => [visit.ref, likely(visit)])),
      frame: likely('image'),
      box: likely('box'),
      run: likely('run'),
    },
    warnings: [],
  };
}
