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

/** Undefined if the branch does not hold what was labelled. */
export function localizationOf(taxonomy: Taxonomy, history: History, branch: Branch, label: Label) {
  const target = placeLabels(history, branch, [label])[0]?.target;
  if (!target) return undefined;
  const labelled = branch.visits.get(target.node ?? '');
  const { checks } = viewOf(history, branch.id);
  const objections = checks.flatMap((check) =>
    check.verdicts
      .filter(({ result }) => result !== 'PASS')
      .map(({ about = '' }) => {
        const judged = branch.visits.get(about);
        return {
          // A check of perception that faults native evidence points at the native stage.
          stage: (judged && defaultStage(taxonomy, judged, branch)) ?? check.stage,
          hits: judged !== undefined && labelled !== undefined && isSameFault(judged, labelled),
        };
      }),
  );
  const [first] = objections;
  return {
    stage: label.stage,
    checked: checks.length > 0,
    objected: first !== undefined,
    sameStage: first !== undefined && first.stage === label.stage,
    sameNode: first?.hits === true,
    everNode: objections.some(({ hits }) => hits),
  } satisfies Localization;
}
