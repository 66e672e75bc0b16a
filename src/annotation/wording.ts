// Phrases that the command line and the editor share.
import { idOf } from '../graph/history';
import type { Finding, Subject, Target } from './label';
import type { Taxonomy } from './taxonomy';

export const VERDICTS: Record<Finding['verdict'], string> = {
  'first-error': 'First error',
  consequence: 'Consequence',
  unsure: 'Unsure',
};

export function describeTarget({ node, frame, box }: Target) {
  const place = frame === undefined ? undefined : `${box ? 'a box in ' : ''}frame ${frame}`;
  return [node && idOf(node), place].filter(Boolean).join(', ') || 'the whole run';
}

export const describeSubject = ({ node, frame, box }: Subject) =>
  describeTarget({ node: node?.ref, frame: frame?.id, box });

/** A stage or category that the taxonomy no longer has goes by its id. */
export function titlesOf({ stages }: Taxonomy, finding: Pick<Finding, 'stage' | 'category'>) {
  const stage = stages.find(({ id }) => id === finding.stage);
  const category = stage?.categories.find(({ id }) => id === finding.category);
  return { stage: stage?.title ?? finding.stage, category: category?.title ?? finding.category };
}

export function describeFault(taxonomy: Taxonomy, finding: Pick<Finding, 'stage' | 'category'>) {
  const { stage, category } = titlesOf(taxonomy, finding);
  return [stage, category].filter(Boolean).join(': ');
}
