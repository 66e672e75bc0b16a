import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEvaluation } from '../../../src/evaluation/read';
import { reportOf } from '../../../src/evaluation/reports/report';
import { spellCell } from '../../../src/evaluation/reports/table';
import { ABLATIONS } from '../../../src/evaluation/running/ablations';
import { ROOT } from '../../support/paths';
import { laboratory, rowsOf } from '../running/support';

function expectWorkedExample(evaluation) {
  const rows = Object.fromEntries(
    reportOf([evaluation]).tables.map(({ name, rows }) => [
      name,
      rows.map((row) => row.slice(1).map(spellCell).join(' ')),
    ]),
  );
  expect(rows.scores.slice(0, 2)).toEqual(['retac 100.00 –', 'direct 0.00 -100.00']);
  expect(rows.recoveries).toContain('retac REPERCEIVE 1 100.0 1 100.0 0 0.0');
  expect(rows.budget).toEqual(
    expect.arrayContaining(['budget-3 0 0.00 6.00', 'budget-3 3 100.00 10.00', 'full-restart 1 100.00 12.00']),
  );
  expect(rows.routing).toContain('never-refine Refined 1 100.00 0.00 -100.00 10.00 1.00');
}

test("ReTAC's ablation, run on the paper's worked example, fills the tables", async () => {
  const { run } = await laboratory({ rows: rowsOf(1) });
  const made = await run({ variants: ABLATIONS.retac, options: { audit: false } });
  expectWorkedExample(made);
});

test('an evaluation stored in format 1 still gives them', () => {
  expectWorkedExample(readEvaluation(join(ROOT, 'test/fixtures/evaluation-1')));
});
