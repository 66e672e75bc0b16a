// How often blame names an injected fault, when the model also errs on 5% of its calls.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { injectionTables } from '../../src/annotation/faults/scores';
import { formatTables } from '../../src/evaluation/reports/formats';
import { withEvaluation } from '../support/fault-study';

const FAILURES = { retac: 120, gca: 80 };

export default async function bench() {
  const folder = mkdtempSync(join(tmpdir(), 'retac-bench-'));
  const faults = [];
  for (const [agent, failures] of Object.entries(FAILURES)) {
    const injected = await withEvaluation(folder, agent, { errorRate: 0.05, trials: 3 }, (retac) =>
      retac('inject', agent, '--out', `${agent}-faults`, '--failures', String(failures), '--json'),
    );
    faults.push(...injected.json().faults);
  }
  console.log(formatTables(injectionTables(faults, 'scripted'), 'markdown'));
  rmSync(folder, { recursive: true });
}
