// The unit of work: one run file, with a branch for each variant of its agent.
import { join, resolve } from 'node:path';
import { RunOptions } from '../../agents/options';
import { findAgent } from '../../agents/registry';
import { digestOfBytes } from '../../graph/digest';
import type { BranchEntry, Entry } from '../../graph/entries';
import type { History } from '../../graph/history';
import { unique } from '../../lists';
import { FIRST_BRANCH, headerFor, unedited } from '../../runs/start';
import { readRun } from '../../storage/run-reader';
import type { Question } from '../benchmark';
import type { Manifest, Variant } from '../format';
import type { Experiment } from './experiment';
import { RUNS_FOLDER } from './folder';
import { sceneByScene, type Scene } from './media';

export interface Unit {
  question: Question;
  trial: number;
  agent: string;
}

export function unitsOf({ trials, variants }: Manifest, questions: readonly Question[]): Unit[] {
  const agents = unique(variants.map(({ agent }) => agent));
  return sceneByScene(questions).flatMap((question) =>
    Array.from({ length: trials }, (_, trial) => agents.map((agent) => ({ question, trial, agent }))).flat(),
  );
}

export const variantsOf = ({ variants }: Manifest, unit: Pick<Unit, 'agent'>) =>
  variants.filter(({ agent }) => agent === unit.agent);

const slugOf = (text: string) => text.replace(/[^\w-]+/g, '_').slice(0, 40);

/** Relative to the evaluation. The digest keeps apart ids that differ only in case, or in what a name cannot hold. */
export const runNameOf = ({ question: { id }, agent, trial }: Unit) =>
  `${RUNS_FOLDER}/${slugOf(id).replace(/^-/, '_')}-${digestOfBytes(JSON.stringify(id)).slice(0, 12)}.${agent}.${trial}.retac`;

export function headerOf({ folder, manifest }: Experiment, unit: Unit, { media, sampling }: Scene) {
  const { id, task, text, choices, truth, metric } = unit.question;
  return headerFor(join(folder, runNameOf(unit)), findAgent(unit.agent), {
    question: text,
    choices,
    media,
    sampling,
    trial: unit.trial,
    truth: { benchmark: manifest.benchmark, question: id, task, answer: truth, metric },
  });
}

/** An agent's first variant is the run's first branch, and the parent of the others. */
export function branchOf(manifest: Manifest, variant: Variant): BranchEntry {
  const { name, templates } = variant;
  const place = variantsOf(manifest, variant).indexOf(variant);
  const options = RunOptions.parse(variant.options);
  const first = unedited({ id: FIRST_BRANCH, parent: null, label: name, options, templates });
  return place === 0 ? first : { ...first, id: `v${place}-${slugOf(name)}`, parent: FIRST_BRANCH, alternative: true };
}

/** The entries that begin a branch. */
export function opening({ inputs }: Experiment, history: History, branch: BranchEntry): Entry[] {
  const missing = unique(Object.values(branch.templates)).filter((digest) => !history.texts.has(digest));
  return [...missing.map((digest): Entry => ({ type: 'text', digest, text: inputs.texts[digest] ?? '' })), branch];
}

/** A run that is missing or cannot be read has no call to give. */
export function runAt(file: string) {
  try {
    return readRun(file);
  } catch {
    return undefined;
  }
}

/** The same question, agent and trial in the evaluation that is reused. */
export const earlierRun = ({ folder, inputs }: Experiment, unit: Unit) =>
  inputs.reuse === null ? undefined : runAt(resolve(folder, inputs.reuse, runNameOf(unit)));
