import { agreementOf } from './agreement';
import { breakdownOf } from './breakdown';
import type { Study } from './study';
import { verifierOf } from './verifier';

/** The first table is always there. The others are left out while they would be empty. */
export function labelReportOf(study: Study) {
  const { byStage, byCategory, chart } = breakdownOf(study);
  const others = [byCategory, agreementOf(study), verifierOf(study)].filter(({ rows }) => rows.length > 0);
  return { tables: [byStage, ...others], chart };
}
