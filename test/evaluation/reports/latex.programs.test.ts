import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareEvaluations } from '../../../src/evaluation/reports/compare';
import { formatTables } from '../../../src/evaluation/reports/formats';
import { reportOf } from '../../../src/evaluation/reports/report';
import { ABLATIONS } from '../../../src/evaluation/running/ablations';
import { scratch } from '../../support/environment';
import { evaluation, large, outcome, variant } from '../made-up';

const SIGNS = '[*\\input{x} 5% $_&#^~<>|"é';

test('every table compiles, whatever its names hold, and fits a page', () => {
  const variants = ABLATIONS.retac.map(({ name, agent = 'retac', options }) => variant(name, options, { agent }));
  const [ablation, before, after] = [{ variants }, { seed: 2 }, { seed: 3 }].map((rest) =>
    large({ trials: 1, ...rest }),
  );
  const odd = evaluation([outcome(1, 1, { task: SIGNS, variant: SIGNS })], { variants: [variant(SIGNS)] });
  const tables = [
    ...reportOf([ablation, odd]).tables,
    ...compareEvaluations(before, after).flatMap(({ tables }) => tables),
  ];
  const folder = scratch();
  const body = formatTables(tables, 'latex');
  const packages = [...new Set(body.match(/(?<=^% Needs )\\usepackage\{.*\}/gm))].join('\n');
  writeFileSync(
    join(folder, 'tables.tex'),
    `\\documentclass{article}\n${packages}\n\\begin{document}\n${body}\n\\end{document}\n`,
  );
  const { status, stdout } = spawnSync('pdflatex', ['-halt-on-error', '-no-shell-escape', 'tables.tex'], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(status, stdout).toBe(0);
  expect(stdout).not.toMatch(/Overfull/);
});
