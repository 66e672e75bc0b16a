// Frames are nearly all of a request, so they are encoded once and then go to the socket as they are.
import { Agent, request, type Dispatcher } from 'undici';
import { sum } from '../../lists';

// Node's own fetch gives up after five minutes without headers, which a CPU server can exceed.
const patient = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** All of `fetch` that the client needs, without the copies that the real one makes of a body. It follows no redirect. */
export const lightFetch: typeof fetch = async (url, { method = 'GET', headers, body = null, signal } = {}) => {
  const reply = await request(url as string, {
    method,
    headers: Object.fromEntries(new Headers(headers)),
    body: body as Exclude<Dispatcher.RequestOptions['body'], undefined>,
    signal,
    dispatcher: patient,
  });
  const bytes = await reply.body.arrayBuffer();
  const given = Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(bytes.byteLength > 0 ? bytes : null, { status: reply.statusCode, headers: given });
};

const PARTS = '"content":[';

/** The client's options for a JSON body whose first message begins with `pictures`. */
export function payloadOf({ messages, ...fields }: Record<string, unknown>, pictures: readonly Buffer[]) {
  const json = JSON.stringify({ messages, ...fields });
  const at = json.indexOf(PARTS) + PARTS.length;
  const chunks = [Buffer.from(json.slice(0, at)), ...pictures, Buffer.from(json.slice(at))];
  const length = sum(chunks.map((chunk) => chunk.length));
  return { body: chunks.values(), headers: { 'content-type': 'application/json', 'content-length': String(length) } };
}
