// One small request that shows whether a model can play a role.
import * as z from 'zod';
import { failure } from '../errors';
import { brief } from '../text';
import { jsonSchemaOf } from '../validation';
import type { Endpoint } from './endpoint/endpoint';
import { jsonIn } from './endpoint/reply';
import { portable } from './portable-schema';

/** 224 pixels square: yellow on the left, green on the right. A blind model guesses red and blue. */
const PICTURE =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAOAAAADgAQMAAAAg4/iiAAAABlBMVEUAoAD/5gBj/EbeAAAACXBIWXMAAAPoAAAD6AG1e1JrAAAAKklEQVRYw+3JMQEAAAwCIPuX3m7NAC+5kiallFJKKaWUUkoppZRSSik3Hy9hNHWQtyytAAAAAElFTkSuQmCC';

// The prompt does not give this shape, so a reply has it only if the schema reached the model.
const Colour = z.enum(['red', 'blue', 'black', 'white', 'green', 'yellow']);
const Reply = z.object({ left_half: Colour, right_half: Colour });

/** Enough for a server to load the model. A run waits far longer, but nobody waits that long for a check. */
const PATIENCE_MINUTES = 3;

export interface Probed {
  sees: boolean;
  followsSchema: boolean;
  /** Both, in words. */
  finding: string;
}

/** Throws, with the remedy, if the endpoint refuses the key, the model or the picture. */
export async function probe(endpoint: Endpoint, model: string, signal?: AbortSignal): Promise<Probed> {
  const content = [
    { type: 'image_url' as const, image_url: { url: PICTURE } },
    {
      type: 'text' as const,
      text: 'Name the colour of the left half of this picture, then of the right half, in JSON.',
    },
  ];
  const late = AbortSignal.timeout(PATIENCE_MINUTES * 60_000);
  const asking = endpoint.complete({
    spec: { name: model },
    role: 'probe',
    schema: portable(jsonSchemaOf(Reply, 'output')),
    messages: [{ role: 'user', content }],
    frames: [],
    imageSize: 224,
    signal: AbortSignal.any([late, ...(signal ? [signal] : [])]),
    onFailedTry: () => undefined,
  });
  const { text } = await asking.catch((error: unknown) => {
    if (!late.aborted) throw error;
    throw failure(`The endpoint did not answer in ${PATIENCE_MINUTES} minutes.`, 'Check that it is not stuck.');
  });
  const reply = Reply.safeParse(jsonIn(text)).data;
  const sees = /yellow.*green/is.test(reply ? `${reply.left_half} ${reply.right_half}` : text);
  const finding = !sees
    ? `${model} accepted a yellow and green picture, but does not seem to see it. It said: ${brief(text) || 'nothing'}`
    : reply
      ? `${model} takes images and follows a schema.`
      : `${model} takes images, but its endpoint does not enforce a schema, so some replies may be asked for again.`;
  return { sees, followsSchema: reply !== undefined, finding };
}
