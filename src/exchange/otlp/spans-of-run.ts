// A branch as one trace, in OpenInference's attributes: a span for the run, one for each node and one for each label.
import {
  OpenInferenceSpanKind as Kind,
  SemanticConventions as Name,
  SEMRESATTRS_PROJECT_NAME,
} from '@arizeai/openinference-semantic-conventions';
import { credit } from '../../annotation/authors';
import { runIdentity, type PlacedLabel } from '../../annotation/subject';
import { costOfTries } from '../../graph/cost';
import { digestOf } from '../../graph/digest';
import type { Branch, Call, History, Visit } from '../../graph/history';
import { PromptRequest } from '../../models/model';
import { spellAnswer } from '../../runs/wording';
import { letter } from '../../text';
import { flatten, SUMMARY } from './conventions';
import type { Attributes, Span } from './span';

const ANNOTATORS = { person: 'HUMAN', model: 'LLM', program: 'CODE' };
const ROOT = 'run';

/** A frame's picture as a data address, if it is to be had. */
export type PictureOf = (digest: string) => string | undefined;

function valued(side: 'input' | 'output', value: unknown): Attributes {
  if (value === undefined) return {};
  const isText = typeof value === 'string';
  return {
    [side]: { value: isText ? value : JSON.stringify(value), mime_type: isText ? 'text/plain' : 'application/json' },
  };
}

/** Tokens are those that this branch paid for, so that a collector's totals count nothing twice. */
function exchangeOf({ request, tries }: Call, branch: string, pictureOf: PictureOf): Attributes | undefined {
  const sent = PromptRequest.safeParse(request).data;
  if (!sent) return undefined;
  const { name, ...settings } = sent.model;
  const images = sent.frames.flatMap(({ digest }) => pictureOf(digest) ?? []);
  const contents = [
    ...images.map((url) => ({ type: 'image', image: { image: { url } } })),
    { type: 'text', text: sent.prompt },
  ];
  const cost = costOfTries(tries.filter((one) => one.branch === branch));
  return {
    [Name.OPENINFERENCE_SPAN_KIND]: Kind.LLM,
    ...valued('input', sent.prompt),
    [Name.LLM_MODEL_NAME]: name,
    [Name.LLM_INVOCATION_PARAMETERS]: JSON.stringify(settings),
    [Name.LLM_INPUT_MESSAGES]: [
      { message: { role: 'user', contents: contents.map((content) => ({ message_content: content })) } },
    ],
    [Name.LLM_OUTPUT_MESSAGES]: tries
      .slice(-1)
      .map(({ reply }) => ({ message: { role: 'assistant', content: reply } })),
    ...(cost.calls > cost.unknown && {
      [Name.LLM_TOKEN_COUNT_PROMPT]: cost.inputTokens,
      [Name.LLM_TOKEN_COUNT_PROMPT_DETAILS_CACHE_READ]: cost.cachedTokens,
      [Name.LLM_TOKEN_COUNT_COMPLETION]: cost.outputTokens,
      [Name.LLM_TOKEN_COUNT_TOTAL]: cost.inputTokens + cost.outputTokens,
      [Name.LLM_COST_TOTAL]: cost.dollars,
    }),
  };
}

function attributesOf(visit: Visit, call: Call | undefined, branch: Branch, pictureOf: PictureOf) {
  const { ref, kind, stage, round, outcome, edited, frames, effect, summary, value, reads } = visit;
  const isTool = effect && !effect.paid;
  return {
    [Name.OPENINFERENCE_SPAN_KIND]: isTool ? Kind.TOOL : /^(check|verdict)$/.test(kind) ? Kind.EVALUATOR : Kind.CHAIN,
    [Name.TOOL_NAME]: isTool ? effect.name : undefined,
    [Name.GRAPH_NODE_ID]: ref,
    [Name.METADATA]: JSON.stringify({ stage, round, outcome, edited, frames, reads, madeBy: branch.madeBy }),
    [SUMMARY]: summary,
    ...valued('input', call?.request),
    ...valued('output', value),
    ...(call && exchangeOf(call, branch.id, pictureOf)),
  };
}

function rootAttributes({ header }: History, branch: Branch, pictureOf: PictureOf) {
  const { agent, question, choices, sampling, truth } = header;
  const { result, madeBy } = branch;
  return {
    [Name.OPENINFERENCE_SPAN_KIND]: Kind.AGENT,
    [Name.AGENT_NAME]: agent,
    ...valued('input', [question, ...choices.map((choice, index) => `${letter(index)}. ${choice}`)].join('\n')),
    ...valued('output', result && spellAnswer(result.answer, choices)),
    [Name.INPUT_IMAGES]: sampling.frames.map(({ digest }) => ({ image: { url: pictureOf(digest) } })),
    [Name.METADATA]: JSON.stringify({ branch: branch.id, madeBy, ...result, truth }),
  };
}

function labelAttributes({ id, verdict, stage, category, note, madeBy, ...label }: PlacedLabel) {
  const { annotator, rightAction, rightValue, evidence, target } = label;
  const said = [verdict, stage, category].filter(Boolean).join(', ');
  const metadata = JSON.stringify({ annotator, stage, category, rightAction, rightValue, evidence, target });
  const annotation = { name: 'failure', label: verdict, explanation: note, identifier: id, metadata };
  return {
    [Name.OPENINFERENCE_SPAN_KIND]: Kind.EVALUATOR,
    [Name.ANNOTATIONS]: [{ annotation: { ...annotation, annotator_kind: ANNOTATORS[madeBy] } }],
    ...valued('output', [`${credit({ annotator, madeBy })}: ${said}`, note].filter(Boolean).join('\n')),
  };
}

/**
 * Ids follow from the run, so a collector that is sent it again adds only what is new. A run records how long calls
 * took and not when: each node is drawn as starting when all that it reads has ended.
 */
export function spansOfRun(history: History, branch: Branch, labels: readonly PlacedLabel[], pictureOf: PictureOf) {
  const trace = digestOf([runIdentity(history.header), branch.id, branch.created]).slice(0, 32);
  const idOf = (name: string) => digestOf([trace, name]).slice(0, 16);
  const began = Date.parse(branch.created) || 0;
  const spans = new Map<string, Span>();
  const resource = { 'service.name': history.header.agent, [SEMRESATTRS_PROJECT_NAME]: 'retac' };
  const add = (key: string, name: string, attributes: Attributes, rest: Partial<Span>) => {
    const plain = { parent: idOf(ROOT), start: began, end: began, events: [], links: [], error: undefined };
    const span = { trace, id: idOf(key), name, resource, attributes: flatten(attributes), ...plain, ...rest };
    spans.set(key, span);
    return span;
  };

  const failure = branch.result?.status === 'FAILED' ? (branch.result.note ?? '') : undefined;
  const root = add(ROOT, history.header.agent, rootAttributes(history, branch, pictureOf), {
    parent: undefined,
    error: failure,
  });
  // Nodes that share a call end together, and the first of them carries it.
  const callEnds = new Map<string | undefined, number>();
  let start = began;
  for (const visit of branch.visits.values()) {
    const { ref, id, round, reads, effect, error } = visit;
    const call = effect && !callEnds.has(effect.call) ? history.calls.get(effect.call) : undefined;
    // A little after the last, since collectors order spans by their starts.
    start = Math.max(start, ...reads.map((read) => spans.get(read)?.end ?? 0)) + 0.01;
    const end = Math.max(start + (visit.outcome === 'reused' ? 0 : (call?.ms ?? 0)), callEnds.get(effect?.call) ?? 0);
    if (effect) callEnds.set(effect.call, end);
    const owner = branch.visits.get(visit.parent ?? visit.from ?? '');
    const events = (call?.tries ?? [])
      .filter(({ outcome }) => outcome !== 'accepted')
      .map(({ outcome, error, reply }) => ({ name: `${outcome} try`, attributes: { error, reply } }));
    const place = { parent: idOf(owner?.ref ?? ROOT), start, end, links: reads.map(idOf), events, error };
    add(ref, round > 0 ? ref : id, attributesOf(visit, call, branch, pictureOf), place);
    root.end = Math.max(root.end, end);
  }
  for (const label of labels) {
    const target = label.target && spans.get(label.target.node ?? ROOT);
    if (!target) continue;
    const place = { parent: target.id, links: [target.id], start: target.end, end: target.end };
    add(`label ${label.id}`, `label: ${label.verdict}`, labelAttributes(label), place);
  }
  return [...spans.values()];
}
