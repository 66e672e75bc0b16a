import type { Asked } from '../../task';
import type { Evidence, Reasoning } from '../schemas';
import { conclude } from './concluding';
import { parseMeasurement } from './measurement';
import { order } from './ordering';
import { parseQuestion } from './question';

export function reasonAbout({ evidence, ...asked }: Asked & { evidence: Evidence[] }): Reasoning {
  const appearance = parseQuestion(asked);
  if (appearance) return order(appearance, evidence);
  const measurement = parseMeasurement(asked);
  if (measurement) return conclude(measurement, evidence);
  return {
    claims: [],
    candidate_answer: null,
    unresolved: [],
    conflicts: ['The rules do not know this form of question.'],
  };
}
