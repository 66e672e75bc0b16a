// Another tool's trace as a run's header and entries.
import type { Frame } from '../../frame';
import { digestOf } from '../../graph/digest';
import { FORMAT_VERSION, type Entry, type Header, type Try } from '../../graph/entries';
import { refOf } from '../../graph/history';
import { unique } from '../../lists';
import type { PromptRequest } from '../../models/model';
import type { MediaContext } from '../../runs/frames';
import { brief, count } from '../../text';
import { STAGES, stepOf, type Step } from './conventions';
import { takeImages } from './images';
import { gistOf, transcriptOf } from './messages';
import { outlineOf, type Placed } from './outline';
import type { Span } from './span';

const BRANCH = 'main';

const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value ?? null, null, 2));
const said = ({ reply, output }: Step) => reply.at(-1)?.text ?? gistOf(output);
const asked = ({ prompt, input }: Step) => prompt.findLast(({ role }) => role === 'user')?.text ?? gistOf(input);

function errorOf({ error, events }: Span) {
  const thrown = events.findLast(({ name }) => name === 'exception')?.attributes['exception.message'];
  return error === '' ? gistOf(thrown) || 'It failed, and the trace does not say why.' : error;
}

/** A round ends where the next step belongs further left, so that the graph reads like lines of text. */
function namesOf(steps: readonly Placed[]) {
  const taken = new Map<string, number>();
  let [round, column] = [0, 0];
  return new Map(
    steps.map((step) => {
      const own = STAGES.indexOf(step.stage);
      if (own < column) round++;
      column = own;
      const name =
        brief(step.span.name.replace(/^execute_tool (?=.)|[\p{C}@#]/gu, ' '), 60).replaceAll(' ', '_') || 'span';
      const times = (taken.get(name) ?? 0) + 1;
      taken.set(name, times);
      return [step, { id: times > 1 ? `${name}#${times}` : name, round }];
    }),
  );
}

function callOf(step: Step, frames: readonly Frame[]): { request: unknown; try?: Try } {
  const { span, stage, model = 'unknown', prompt, reply, input, output, usage } = step;
  if (stage !== 'model') return { request: prompt.length > 0 ? prompt : (input ?? null) };
  const request: PromptRequest = {
    role: span.name,
    model: { name: model },
    frames: frames.map(({ id, time, digest }) => ({ id, time, digest })),
    prompt: transcriptOf(prompt) || (input === undefined ? 'The trace does not hold the prompt.' : asText(input)),
    schema: null,
  };
  const error = errorOf(span);
  const text = transcriptOf(reply) || (output === undefined ? null : asText(output));
  const ms = Math.round(span.end - span.start);
  return { request, try: { outcome: error === undefined ? 'accepted' : 'failed', reply: text, error, usage, ms } };
}

function nodesOf(steps: readonly Placed[], shown: ReadonlyMap<string, ReadonlySet<Frame>>) {
  const names = namesOf(steps);
  const nameOf = (step: Placed) => names.get(step) ?? { id: '', round: 0 };
  return steps.flatMap((step): Entry[] => {
    const { span, stage, within, reply, output, rest } = step;
    const key = digestOf([span.trace, span.id]);
    const frames = [...(shown.get(span.id) ?? [])];
    const { request, try: made } = callOf(step, frames);
    const [error, ms] = [errorOf(span), Math.round(span.end - span.start)];
    const value = {
      output: reply.length > 0 ? transcriptOf(reply) : (output ?? null),
      within: within && nameOf(within).id,
      span: span.id,
      attributes: rest,
      events: span.events.length > 0 ? span.events : undefined,
    };
    return [
      { type: 'request', call: key, request },
      { type: 'results', call: key, branch: BRANCH, values: { [key]: value }, try: made, ms },
      {
        type: 'node',
        branch: BRANCH,
        ...nameOf(step),
        lasting: true,
        key,
        stage,
        kind: 'span',
        reads: step.reads.map((read) => refOf(nameOf(read))),
        summary: brief(step.summary ?? (said(step) || `Took ${ms} ms`), 200),
        ...(frames.length > 0 && { frames: frames.map(({ id }) => id) }),
        ...(error === undefined
          ? { outcome: 'ran' }
          : { outcome: 'failed', tone: 'bad', error: brief(error, 2000), value }),
        effect: { name: span.name, paid: stage === 'model', call: key, slot: key, attempt: 0, retake: 0, factors: {} },
      },
    ];
  });
}

/** `spans` are one trace's. `notes` say what was skipped in reading them. Its pictures go into the context's store. */
export async function runOfTrace(spans: readonly Span[], notes: readonly string[], context: MediaContext) {
  const distinct = [...new Map(spans.map((span) => [span.id, span])).values()].sort((a, b) => a.start - b.start);
  const images = await takeImages(distinct, context);
  const { steps, notes: skipped } = outlineOf(images.spans.map(stepOf));
  const repeats = spans.length - distinct.length;
  const repeated = repeats > 0 ? [`Skipped ${count(repeats, 'repeated span')}.`] : [];
  const note = [...notes, ...repeated, ...skipped, ...images.notes].join(' ');
  const work = steps.filter(({ stage }) => stage !== 'checks');
  // Of steps that end together, the outer one has the last word.
  const last = work.toSorted((a, b) => b.span.end - a.span.end).find(said);
  const first = steps[0]?.span;
  const created = new Date(first?.start ?? 0).toISOString();
  const header: Header = {
    format: 'retac-run',
    version: FORMAT_VERSION,
    created,
    agent: brief(gistOf(first?.resource['service.name']), 60) || 'unknown',
    stages: STAGES.filter((stage) => steps.some((step) => step.stage === stage)),
    checkedStages: [],
    question: brief(work.map(asked).find(Boolean) ?? first?.name ?? '', 2000) || 'A trace',
    choices: [],
    media: [],
    sampling: {
      frames: images.frames,
      fingerprint: digestOf(images.frames),
      // As one notice, which leaves room for the graph.
      warnings: note ? [note] : [],
    },
    trial: 0,
    imported: /[^0]/.test(first?.trace ?? '') ? first?.trace : digestOf(distinct.map(({ id }) => id)),
  };
  const models = unique(steps.flatMap(({ stage, model }) => (stage === 'model' && model) || []));
  const madeBy = brief(models.join(' + '), 100) || header.agent;
  const answer = last ? brief(said(last), 80) : null;
  const entries: Entry[] = [
    {
      type: 'branch',
      id: BRANCH,
      parent: null,
      label: 'imported',
      created,
      madeBy,
      options: {},
      templates: {},
      edits: [],
      retakes: [],
    },
    ...nodesOf(steps, images.shown),
    { type: 'end', branch: BRANCH, status: 'ANSWERED', answer, recoveries: 0 },
  ];
  return { header, entries };
}
