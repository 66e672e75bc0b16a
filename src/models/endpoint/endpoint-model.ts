import { failure, inputError } from '../../errors';
import { digestOf, digestOfBytes } from '../../graph/digest';
import type { Try } from '../../graph/entries';
import type { CallContext } from '../../graph/graph';
import { shapeOf } from '../../json-schema';
import { faultOf, render } from '../../prompts/template';
import { remembered } from '../../remembered';
import { brief, lineAt } from '../../text';
import type { Model, PromptRequest, Question, ShownFrame } from '../model';
import { portable } from '../portable-schema';
import { DEFAULT_IMAGE_SIZE, type ModelSpec } from '../spec';
import type { Endpoint, Message } from './endpoint';
import { jsonIn } from './reply';

/** How often a call is asked before its replies are given up as unusable. */
export const TRIES = 3;

export interface Surroundings {
  /** Asked only when a call is made: a preview needs no address. */
  endpoint(spec: ModelSpec): Promise<Endpoint>;
  readFrame(frame: ShownFrame, longSide: number): Promise<Buffer>;
  signal?: AbortSignal | undefined;
}

/** By image size. They last as long as their frame does: for a run, or for an evaluation's scene. */
const encoded = new WeakMap<ShownFrame, Map<number, Promise<Buffer>>>();

// A planner's schema holds every operation's arguments, and would be most of each call's work.
const portableReply = remembered(portable);
const replyShape = remembered(shapeOf);

/** A language model behind an OpenAI-compatible endpoint. */
export class EndpointModel implements Model {
  constructor(
    private readonly spec: ModelSpec,
    private readonly surroundings: Surroundings,
  ) {}

  private get imageSize() {
    return this.spec.imageSize ?? DEFAULT_IMAGE_SIZE;
  }

  request(question: Question) {
    const model = { ...this.spec, imageSize: this.imageSize, profile: undefined };
    const body: PromptRequest = {
      role: question.role,
      model,
      frames: question.frames.map(({ id, time, digest, marking }) => ({
        id,
        time,
        digest,
        ...(marking && { marking }),
      })),
      prompt: promptOf(question),
      schema: portableReply(question.replySchema),
    };
    const short = (digest: string) => digest.slice(0, 12);
    return { body, factors: { prompt: short(digestOfBytes(question.template)), model: short(digestOf(model)) } };
  }

  async answer<Reply>(question: Question<Reply>, context: CallContext) {
    const endpoint = await this.surroundings.endpoint(this.spec);
    const pictures = await Promise.all(question.frames.map((frame) => this.picture(frame)));
    const opening: Message = { role: 'user', content: [{ type: 'text', text: promptOf(question) }] };
    const malformed = context.earlierTries.filter(({ outcome }) => outcome === 'malformed');
    // A resumed call goes on after its recorded tries; one that had used them all up starts afresh.
    let last = malformed.length % TRIES > 0 ? malformed.at(-1) : undefined;
    for (let index = malformed.length; ; index++) {
      const completion = await endpoint.complete({
        spec: this.spec,
        role: question.role,
        schema: portableReply(question.replySchema),
        messages: [opening, ...correction(last)],
        pictures,
        frames: question.frames,
        imageSize: this.imageSize,
        seed: seedOf(this.spec, context, index),
        signal: this.surroundings.signal,
        onFailedTry: (failed) => context.record(failed),
      });
      const { text, thoughts, usage, ms, cutOff } = completion;
      const json = jsonIn(text);
      const unreadable = cutOff ? 'it was cut off before the JSON ended; be briefer' : 'it is not a JSON object';
      const accepted = json === undefined ? { fault: unreadable } : question.accept(json);
      const made = { reply: text, thoughts, usage, ms };
      if ('reply' in accepted) return { reply: accepted.reply, try: { outcome: 'accepted' as const, ...made } };
      context.record((last = { outcome: 'malformed', error: accepted.fault, ...made }));
      if ((index + 1) % TRIES > 0) continue;
      throw failure(
        `${this.spec.name} gave no usable ${question.role} reply in ${TRIES} tries: ${brief(accepted.fault, 200)}.`,
        cutOff
          ? 'Raise the token cap or the context size, and rerun.'
          : 'Rerun to try again, or use another model or prompt.',
      );
    }
  }

  /** Frames come first and are the same bytes in every call, so that a server's prefix cache hits. */
  private picture(frame: ShownFrame) {
    const { imageSize } = this;
    const sizes = encoded.get(frame) ?? new Map<number, Promise<Buffer>>();
    const picture =
      sizes.get(imageSize) ??
      this.surroundings.readFrame(frame, imageSize).then(
        (jpeg) => partsOf(frame, jpeg),
        (error: unknown) => {
          sizes.delete(imageSize);
          throw error;
        },
      );
    encoded.set(frame, sizes.set(imageSize, picture));
    return picture;
  }
}

/** Written out by hand, since none of it needs escaping and looking for that is most of a call's work. */
function partsOf({ id, time }: ShownFrame, jpeg: Buffer) {
  const label = `{"type":"text","text":"Frame ${id}${time === null ? '' : ` (${time.toFixed(2)} s)`}"}`;
  const image = `{"type":"image_url","image_url":{"url":"data:image/jpeg;base64,${jpeg.toString('base64')}"}}`;
  return Buffer.from(`${label},${image},`, 'latin1');
}

/** The shape is spelt out because some servers enforce a schema without showing it to the model. */
export function promptOf({
  role,
  template,
  inputs,
  replySchema,
}: Pick<Question, 'role' | 'template' | 'inputs' | 'replySchema'>) {
  try {
    return `${render(template, inputs)}\n\nReply with one JSON object of this shape, and nothing else:\n${replyShape(replySchema)}`;
  } catch (error) {
    const { message, start } = faultOf(error);
    throw inputError(`The ${role} prompt fails at line ${lineAt(template, start)}: ${message}.`, 'Fix it and rerun.');
  }
}

function correction(last: Try | undefined): Message[] {
  if (!last) return [];
  return [
    // A reply that looped until it was cut off would fill the context again.
    { role: 'assistant', content: last.reply?.slice(0, 4000) || '(nothing)' },
    {
      role: 'user',
      content: `That reply cannot be used: ${last.error ?? ''}. Send the whole JSON object again, corrected.`,
    },
  ];
}

/** The profile's seed for a first asking, and one of its own for every other. */
function seedOf({ seed }: ModelSpec, { draws }: CallContext, earlierTries: number) {
  if (seed === undefined) return undefined;
  if (earlierTries === 0 && draws.every(({ trial, attempt, retake }) => trial + attempt + retake === 0)) return seed;
  return parseInt(digestOf([seed, draws, earlierTries]).slice(0, 7), 16);
}
