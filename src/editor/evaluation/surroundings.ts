import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { findAgent } from '../../agents/registry';
import type { Surroundings } from '../../evaluation-protocol';
import type { Evaluation } from '../../evaluation/format';
import { readEvaluation } from '../../evaluation/read';
import { compareEvaluations } from '../../evaluation/reports/compare';
import { readExperiment } from '../../evaluation/running/folder';
import { madeBy, RULES } from '../../models/names';
import { todaysTemplates } from '../../runs/settings';
import { wrongBelow } from '../commands/settings';
import { hostFor } from '../host';
import type { Workbench } from '../workbench';
import { manifestIn } from './folders';

function editedRoles(workbench: Workbench, { folder, manifest }: Evaluation) {
  const host = hostFor(workbench, manifestIn(folder));
  const prompted = manifest.variants.filter((variant) => variant.madeBy !== madeBy({ name: RULES }));
  const roles = prompted.flatMap(({ agent, templates }) => {
    const today = todaysTemplates(host, findAgent(agent)).templates;
    return Object.keys(templates).filter((role) => templates[role] !== today[role]);
  });
  return [...new Set(roles)];
}

function repeatedBy(folder: string) {
  const { reuse } = readExperiment(folder).inputs;
  const earlier = reuse === null ? undefined : resolve(folder, reuse);
  return earlier !== undefined && existsSync(manifestIn(earlier)) ? earlier : undefined;
}

/** What was fixed and what broke, over every pair of methods. */
export function changesFrom(earlier: string, evaluation: Evaluation): NonNullable<Surroundings['against']> {
  const comparisons = compareEvaluations(readEvaluation(earlier), evaluation, { wrongBelow: wrongBelow() });
  const [first, ...others] = comparisons;
  const more =
    others.length > 0 ? ` That is ${first?.figures.after.variant ?? ''}, one of ${comparisons.length} methods.` : '';
  return {
    name: basename(earlier),
    verdict: `${first?.verdict ?? ''}${more}`,
    tables: comparisons.flatMap(({ tables }) => tables),
    changed: comparisons.flatMap(({ changed }) => changed),
  };
}

export function surroundingsOf(workbench: Workbench, evaluation: Evaluation, rival = repeatedBy(evaluation.folder)) {
  const against = rival === undefined ? undefined : changesFrom(rival, evaluation);
  return { rival, against, edited: editedRoles(workbench, evaluation) };
}
