import { digestOf } from '../../graph/digest';
import type { Branch, History, Visit } from '../../graph/history';
import { viewOf } from '../../runs/view';
import type { Label } from '../label';
import { placeLabels } from '../subject';
import { defaultStage, type Taxonomy } from '../taxonomy';

/** How the verifier's verdicts stand to one person's first error. */
export interface Localization {
  stage: string | null;
  checked: boolean;
  /** Some criterion did not pass. */
  objected: boolean;
  /** The first that did not pass lies in the labelled stage. */
  sameStage: boolean;
  /** The first that did not pass judges the labelled node. */
  sameNode: boolean;
  /** Any that did not pass does. */
  everNode: boolean;
}

/** A verifier judges a reply's parts, and a person may blame the whole. A later round may repeat a fault exactly. */
const isSameFault = (a: Visit, b: Visit) =>
  a.from === b.ref || b.from === a.ref || (a.id === b.id && digestOf(a.value) === digestOf(b.value));

/** For those of the labels that are on something in the branch. */
export function localizationsOf(taxonomy: Taxonomy, history: History, branch: Branch, labels: readonly Label[]) {
  const { checks } = viewOf(history, branch.id);
  const objections = checks.flatMap((check) =>
    check.verdicts
      .filter(({ result }) => result !== 'PASS')
      .map(({ about = '' }) => {
        const judged = branch.visits.get(about);
        // A check of perception that faults native evidence points at the native stage.
        return { judged, stage: (judged && defaultStage(taxonomy, judged, branch)) ?? check.stage };
      }),
  );
  return placeLabels(history, branch, labels).flatMap(({ target, stage }): Localization[] => {
    if (!target) return [];
    const labelled = branch.visits.get(target.node ?? '');
    const hits = objections.map(({ judged }) => judged && labelled && isSameFault(judged, labelled));
    return [
      {
        stage,
        checked: checks.length > 0,
        objected: objections.length > 0,
        sameStage: objections[0]?.stage === stage,
        sameNode: hits[0] === true,
        everNode: hits.includes(true),
      },
    ];
  });
}
