import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { inputError, RetacError } from '../../errors';
import { differences } from '../../graph/difference';
import { digestOf } from '../../graph/digest';
import { cannotWrite, readJson, writeWhole } from '../../storage/files';
import { lock } from '../../storage/lock';
import { lineOf } from '../../storage/run-writer';
import { brief, count } from '../../text';
import { parseInput } from '../../validation';
import { MANIFEST_FILE, OUTCOMES_FILE, type Outcome } from '../format';
import { MAX_BYTES, readManifest } from '../read';
import { Inputs, type Experiment } from './experiment';

const INPUTS_FILE = 'inputs.json';
export const RUNS_FOLDER = 'runs';
export const SPENDING_FOLDER = 'spending';

export function readExperiment(folder: string): Experiment {
  const manifest = readManifest(folder);
  const file = join(folder, INPUTS_FILE);
  return {
    folder,
    manifest,
    inputs: parseInput(Inputs, readJson(file, MAX_BYTES), `${file} is damaged`, 'Restore it from a copy.'),
  };
}

/** What must stay as it is for results to belong together. Questions and trials may be added. */
const settingsOf = ({ manifest: { benchmark, frames, versions, variants }, inputs }: Experiment) =>
  JSON.parse(
    JSON.stringify({
      benchmark,
      frames,
      // A patch changes no result.
      versions: { ...versions, retac: versions.retac?.split('.', 2).join('.') },
      variants: variants.map(({ name, agent }) => `${name} (${agent})`).join(', '),
      options: variants.map(({ options }) => options),
      prompts: variants.map(({ templates }) => templates),
      edits: digestOf(inputs.edits),
    }),
  ) as unknown;

/** Throws if the folder holds an experiment that this one does not go on with. Gives that one, if it does. */
export function requireSame(wanted: Experiment) {
  const { folder } = wanted;
  if (!existsSync(join(folder, MANIFEST_FILE))) {
    const outcomes = statSync(join(folder, OUTCOMES_FILE), { throwIfNoEntry: false });
    if (!outcomes?.size && !existsSync(join(folder, RUNS_FOLDER))) return undefined;
    throw inputError(`${folder} has results or runs, but no ${MANIFEST_FILE}.`, 'Restore it, or give another --out.');
  }
  const held = readExperiment(folder);
  const refuse = (what: string) =>
    inputError(
      `${folder} holds another experiment: ${what}.`,
      `Repeat its command to resume it, or give a new --out, with --reuse ${folder} to pay only for what differs.`,
    );
  const [setting] = differences(settingsOf(held), settingsOf(wanted));
  if (setting) throw refuse(`${setting.path.replace(/^(\w+)\.\d+/, '$1')} is not the same`);
  if (held.manifest.trials > wanted.manifest.trials) throw refuse(`it has ${held.manifest.trials} trials`);
  const asked = new Map(wanted.inputs.asked);
  const other = held.inputs.asked.filter(([id, digest]) => asked.get(id) !== digest).map(([id]) => id);
  if (other.length > 0)
    throw refuse(`it has ${count(other.length, 'question')} now changed or left out (${brief(other.join(', '), 60)})`);
  return held;
}

/** The one writer of an evaluation's manifest and outcomes, from construction to `close`. */
export class EvaluationWriter {
  private readonly file: string;
  private readonly release: () => void;
  private broken: RetacError | undefined;

  constructor(experiment: Experiment) {
    const { folder, manifest, inputs } = experiment;
    this.file = join(folder, OUTCOMES_FILE);
    let release;
    try {
      mkdirSync(folder, { recursive: true });
      appendFileSync(this.file, '');
      this.release = release = lock(this.file, (lost) => (this.broken = lost));
      const held = requireSame(experiment);
      manifest.created = held?.manifest.created ?? manifest.created;
      inputs.reuse ??= held?.inputs.reuse ?? null;
      // The manifest is last, since it is what makes the folder an evaluation.
      writeWhole(join(folder, INPUTS_FILE), lineOf(inputs));
      writeWhole(join(folder, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`);
      for (const name of [RUNS_FOLDER, SPENDING_FOLDER]) mkdirSync(join(folder, name), { recursive: true });
      // A torn last line is cut off. Its outcome is restored from its run.
      const bytes = readFileSync(this.file);
      truncateSync(this.file, bytes.lastIndexOf('\n') + 1);
    } catch (error) {
      release?.();
      throw error instanceof RetacError ? error : cannotWrite(folder, error);
    }
  }

  append(outcomes: readonly Outcome[]) {
    if (this.broken) throw this.broken;
    try {
      appendFileSync(this.file, outcomes.map(lineOf).join(''));
    } catch (error) {
      throw (this.broken = cannotWrite(this.file, error));
    }
  }

  close() {
    this.release();
  }
}
