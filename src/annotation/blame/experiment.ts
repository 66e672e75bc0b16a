import type { Branch } from '../../graph/history';
import { sum } from '../../lists';
import type { AnswerKey } from './answer-key';
import { fisherTest, type Tally } from './fisher';
import type { Laboratory } from './laboratory';
import type { Suspect } from './suspects';

const RUNS_AT_A_TIME = 5;
const MOST_RUNS = 20;
/** Strict, since a run has several suspects and each may be looked at four times. Five to none just meets it. */
const SIGNIFICANT = 0.01;
/** A smaller lead is taken for chance. */
const WORTH_MORE_RUNS = 0.3;

export interface Experiment {
  suspect: Suspect;
  /** The arm that should end right if the suspect is the cause. */
  mended: Tally;
  control: Tally;
  p: number;
  isCause: boolean;
  /** The runs of `mended` that ended right. */
  mendings: Branch[];
}

/** About what it costs to try them all and find nothing. */
export const callsFor = (suspects: readonly Suspect[]) => RUNS_AT_A_TIME * sum(suspects.map(({ calls }) => calls));

/** The fewest runs that try them all. */
export const runsFor = (suspects: readonly Suspect[]) => 2 * RUNS_AT_A_TIME * suspects.length;

/** Runs both arms, five times each and then for as long as the lead is large but could still be chance. */
export async function experiment(lab: Laboratory, suspect: Suspect, isRight: AnswerKey): Promise<Experiment> {
  const mendings: Branch[] = [];
  let rightAnyway = 0;
  for (let runs = RUNS_AT_A_TIME; ; runs += RUNS_AT_A_TIME) {
    mendings.push(...(await lab.repeat(suspect.mended, RUNS_AT_A_TIME)).filter(isRight));
    rightAnyway += (await lab.repeat(suspect.control, RUNS_AT_A_TIME)).filter(isRight).length;
    const mended = { right: mendings.length, runs };
    const control = { right: rightAnyway, runs };
    const p = fisherTest(mended, control);
    const isCause = p <= SIGNIFICANT;
    if (isCause || runs >= MOST_RUNS || (mended.right - control.right) / runs < WORTH_MORE_RUNS)
      return { suspect, mended, control, p, isCause, mendings };
  }
}
