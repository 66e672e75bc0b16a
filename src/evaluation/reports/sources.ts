import { digestOfBytes } from '../../graph/digest';
import { groupBy } from '../../lists';
import type { ModelSpec } from '../../models/spec';
import { count } from '../../text';
import type { Evaluation, Manifest } from '../format';
import { DEFAULTS, namerOf, type Method } from './methods';

const short = (digest: string) => digest.slice(0, 8);
const pairs = (record: object) =>
  Object.entries(record).flatMap(([name, value]) => (value === undefined ? [] : `${name} ${String(value)}`));

/** Equal for the same questions, in any order. */
const questionsDigest = ({ questions }: Manifest) => short(digestOfBytes(JSON.stringify(questions.toSorted())));

function describeModel({ name, extraDigest, ...sampling }: ModelSpec) {
  // A profile says where a model is served, which changes no reply.
  const set = pairs({ ...sampling, profile: undefined, 'extra fields': extraDigest && short(extraDigest) });
  return `${name} (${set.join(', ') || 'default sampling'})`;
}

const FACTS: Record<string, (method: Method) => string> = {
  Questions({ benchmark, evaluation: { manifest } }) {
    const { questions, trials, frames } = manifest;
    const chosen = `${count(questions.length, 'question')} of ${benchmark.title} (ids ${questionsDigest(manifest)})`;
    return `${chosen}, ${count(trials, 'trial')}, up to ${count(frames, 'frame')}`;
  },
  Model: ({ model, settings }) =>
    [
      settings.model && settings.model.name === model ? describeModel(settings.model) : model,
      ...Object.entries(settings.roleModels).map(([role, spec]) => `${role} by ${describeModel(spec)}`),
    ].join('; '),
  Options({ variant, settings }) {
    const changed = Object.entries(DEFAULTS).flatMap(([name, usual]) => {
      const value = settings[name as keyof typeof DEFAULTS];
      return value === usual ? [] : `${name} ${String(value)}`;
    });
    return [`agent ${variant.agent}`, ...changed].join(', ');
  },
  Prompts: ({ variant }) =>
    Object.entries(variant.templates)
      .map(([role, digest]) => `${role} ${short(digest)}`)
      .join(', ') || 'none',
  Versions: ({ evaluation }) => pairs(evaluation.manifest.versions).join(', ') || 'unknown',
};

/** What every table must name. A fact that all its methods share is given once. */
export function sourcesFor(methods: readonly Method[]) {
  const facts = Object.entries(FACTS).flatMap(([heading, describe]) =>
    [...groupBy(methods, describe)].map(([fact, own]) => {
      const names = own.map(namerOf(methods));
      return `${heading}${own.length < methods.length ? ` [${names.join('; ')}]` : ''}: ${fact}.`;
    }),
  );
  if (methods.some(({ settings }) => settings.preset === 'paper')) {
    facts.push(
      'The paper preset still differs from the paper in its prompts, its tools, and one perceiver call for each step.',
    );
  }
  if (methods.some(({ benchmark }) => benchmark.name === 'sti-bench')) {
    facts.push("The ReTAC paper used STI-Bench's first release, which has known faults in its labels.");
  }
  return facts;
}

/** Two tables can have one name and the same ids. */
function differInQuestions(evaluations: readonly Evaluation[]) {
  if (new Set(evaluations.map(({ manifest }) => questionsDigest(manifest))).size > 1) return true;
  const [first, ...others] = evaluations;
  const asked = new Map(first?.outcomes.map((outcome) => [outcome.question, outcome]));
  return others.some(({ outcomes }) =>
    outcomes.some(({ question, text, truth }) => {
      const same = asked.get(question);
      return same !== undefined && (same.text !== text || same.truth !== truth);
    }),
  );
}

/** What a reader must know before trusting the methods' scores. */
export function cautionsFor(methods: readonly Method[]) {
  const evaluations = [...new Set(methods.map(({ evaluation }) => evaluation))];
  const unfinished = methods.flatMap((method) => {
    const { questions, trials } = method.evaluation.manifest;
    const [done, all] = [method.outcomes.length, questions.length * trials];
    return done < all ? `${method.name} ${done} of ${all}` : [];
  });
  return [
    unfinished.length > 0 && `Unfinished, so scored on the runs so far: ${unfinished.join(', ')}.`,
    differInQuestions(evaluations) && 'These methods were not all asked the same questions.',
    evaluations.some(({ manifest }) => manifest.oracle) && "An oracle's runs include people's corrections.",
  ].filter((caution) => caution !== false);
}
