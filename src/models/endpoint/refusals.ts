// What an endpoint's refusal means, and what to do about it.
import { brief } from '../../text';
import type { Connection } from '../spec';

export interface Refusal {
  /** Absent when no reply came. */
  status?: number | undefined;
  /** The server's words, or the network's. */
  detail: string;
  retryAfterMs?: number | undefined;
}

/** Request fields that some models refuse, and that a reply can do without. */
const DISPENSABLE = ['max_tokens', 'temperature', 'top_p', 'seed', 'response_format'] as const;

export function refusedField({ status, detail }: Refusal, sent: object) {
  if (status !== 400 && status !== 422) return undefined;
  if (!/unsupported|not supported|does(n't| not) support|unknown (name|param|field)|unavailable/i.test(detail))
    return undefined;
  const words = detail.replace('json_schema', 'response_format');
  return DISPENSABLE.find((field) => field in sent && words.includes(field));
}

const NO_IMAGES =
  /(image|vision|multi-?modal).{0,60}(not|n't|un|only) ?(support|enabled|allowed)|(not|n't|no).{0,40}(support|accept|multi-?modal).{0,40}(image|vision|model)|mmproj|unknown variant .image_url/i;
const TOO_MANY_IMAGES =
  /(at most|too many|maximum|more than|exceed|limit).{0,50}image|image.{0,40}(limit|maximum|exceed)/i;
const TOO_LONG =
  /context.{0,20}(size|length|window)|maximum (model length|number of tokens)|(prompt|input) is too long/i;
const NO_CREDIT = /insufficient_quota|insufficient (credit|balance)/i;

export const isPassing = ({ status, detail }: Refusal) =>
  (status === undefined || status === 408 || status === 429 || status >= 500) &&
  ![NO_IMAGES, TOO_LONG, NO_CREDIT].some((pattern) => pattern.test(detail));

/** A server that asks for a longer wait is not waited for. */
export const LONGEST_WAIT_MS = 300_000;

/** The server is there, and asks for less. */
export const isPushback = (refusal: Refusal) => [429, 503, 529].includes(refusal.status ?? 0) && isPassing(refusal);

export const SMALLER = 'or send less: fewer frames, or a smaller imageSize in the model profile.';

export function explain(
  { status, detail }: Refusal,
  model: string,
  { keyRemedy }: Connection,
): [cause: string, remedy: string] {
  const said = `(${[status, brief(detail, 240)].filter(Boolean).join(': ')})`;
  if (status === undefined && detail.startsWith('Request timed out'))
    return [
      'The endpoint did not answer in time.',
      'Check that it is not stuck, or raise timeoutSeconds in the model profile, then rerun.',
    ];
  if (status === undefined)
    return [`The endpoint did not answer ${said}.`, 'Check its address and that it is running, then rerun.'];
  if (status === 401 || status === 403 || /api[ _]key/i.test(detail))
    return [`The endpoint refused the key ${said}.`, keyRemedy];
  if (TOO_LONG.test(detail) || status === 413) {
    return [`The request does not fit the context of ${model} ${said}.`, `Serve it with a larger context, ${SMALLER}`];
  }
  if (NO_IMAGES.test(detail)) return [`${model} takes no images ${said}.`, 'Choose a vision model.'];
  if (TOO_MANY_IMAGES.test(detail))
    return [`The endpoint takes fewer images ${said}.`, 'Raise its limit, or ask with fewer frames.'];
  if (status === 404)
    return [`The endpoint does not serve ${model} ${said}.`, 'Check the name, and the address (most end in /v1).'];
  if (status === 402 || NO_CREDIT.test(detail)) return [`The account has no credit ${said}.`, 'Add some, then rerun.'];
  if (status === 429 || status >= 500)
    return [`The endpoint is busy or broken ${said}.`, 'Rerun later to go on from here.'];
  return [`The endpoint refused the request ${said}.`, 'Check the address and the model profile, then rerun.'];
}
