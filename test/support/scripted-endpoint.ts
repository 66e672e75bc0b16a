import { json } from 'node:stream/consumers';
import { loopbackServer } from './loopback';

/** A reply that is not a plain completion of some JSON. */
export class Raw {
  constructor(body, status = 200, headers = {}) {
    Object.assign(this, { body, status, headers });
  }
}

export const completion = (message, rest = {}, finish_reason = 'stop') => ({
  choices: [{ index: 0, finish_reason, message: { role: 'assistant', ...message } }],
  ...rest,
});

/**
 * An OpenAI-compatible server on loopback. `script(call)` gives the role's reply (an object or text), or a Raw.
 * `calls` keeps each request: its role, prompt, frames, the criteria that it asks for, body and headers.
 */
export async function scriptedEndpoint(script) {
  const calls = [];
  const server = await loopbackServer(async (request, response) => {
    const send = ({ body, status, headers }) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    if (request.method === 'GET') return send(new Raw({ object: 'list', data: [{ id: 'scripted' }] }));
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const parts = [body.messages[0].content].flat();
    const prompt = parts.at(-1).text ?? '';
    const call = {
      role: body.response_format?.json_schema.name,
      prompt,
      frames: parts.slice(0, -1).flatMap(({ text }) => (text ? Number(/\d+/.exec(text)?.[0]) : [])),
      criteria: [...prompt.matchAll(/^- `(\w+)`, target `(.+?)`/gm)].map(([, criterion, target]) => ({
        criterion,
        target,
      })),
      body,
      headers: request.headers,
    };
    calls.push(call);
    const reply = await script(call);
    if (reply instanceof Raw) return send(reply);
    const content = typeof reply === 'string' ? reply : JSON.stringify(reply);
    const images = parts.filter(({ type }) => type === 'image_url').length;
    const usage = {
      prompt_tokens: 300 * images + Math.ceil(prompt.length / 4),
      completion_tokens: Math.ceil(content.length / 4),
    };
    send(new Raw(completion({ content }, { usage })));
  });
  return {
    url: `${server.origin}/v1`,
    calls,
    /** The roles called since this was last asked. */
    takeRoles: () => calls.splice(0).map(({ role }) => role),
    close: () => void server.close(),
  };
}

/** A check's reply: every criterion that was asked passes, but for `faults`, which maps a target to its reason. */
export const verdicts = ({ criteria }, faults = {}, rest = {}) => ({
  criteria: criteria.map((asked) => {
    const fault = faults[asked.criterion] ?? faults[asked.target];
    return { ...asked, result: fault ? 'FAIL' : 'PASS', reason: fault ?? 'It agrees with what it rests on.' };
  }),
  proposal: null,
  upstream_concern: null,
  ...rest,
});
