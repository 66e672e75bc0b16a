import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI, { APIError } from 'openai';
import pRetry from 'p-retry';
import { cancelled, failure, RetacError, rootCause } from '../../errors';
import type { Frame } from '../../frame';
import type { Try } from '../../graph/entries';
import type { JsonSchema } from '../../json-schema';
import { isClosed } from '../portable-schema';
import type { Connection, ModelSpec } from '../spec';
import { FREE, type Traffic } from '../traffic';
import { explain, isPassing, isPushback, LONGEST_WAIT_MS, refusedField, SMALLER, type Refusal } from './refusals';
import { Completion, droppedFrames, textOf, usageOf } from './reply';
import { lightFetch, payloadOf } from './transport';
import { worstCase } from './worst-case';

export type Message = OpenAI.ChatCompletionMessageParam;

export interface Exchange {
  spec: ModelSpec;
  role: string;
  schema: JsonSchema;
  messages: Message[];
  /** Content parts that go ahead of the first message's own, as JSON with a comma after each. */
  pictures?: readonly Buffer[];
  frames: readonly Frame[];
  imageSize: number;
  seed?: number | undefined;
  signal?: AbortSignal | undefined;
  onFailedTry(failed: Try): void;
}

const RETRIES = 3;
/** In a crowd, the same call can be turned away several times while others get through. */
const CROWDED_RETRIES = 7;

class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.detail);
  }
}

/** One OpenAI-compatible server. Retries happen here and nowhere else, so that every try is recorded. */
export class Endpoint {
  private readonly client: OpenAI;
  /** `model field` for each request field that a model has refused. */
  private readonly refused = new Set<string>();
  private readonly url: URL;

  constructor(
    private readonly connection: Connection,
    private readonly traffic?: Traffic,
  ) {
    this.url = new URL(connection.baseUrl);
    // Everything is given explicitly, or the client would take it from the environment.
    this.client = new OpenAI({
      baseURL: connection.baseUrl,
      apiKey: connection.apiKey ?? 'none',
      adminAPIKey: null,
      organization: null,
      project: null,
      logLevel: 'off',
      maxRetries: 0,
      timeout: this.timeoutMs,
      defaultHeaders: connection.apiKey ? {} : { Authorization: null },
      fetch: lightFetch,
    });
  }

  private get timeoutMs() {
    return Math.ceil((this.connection.timeoutSeconds ?? 1800) * 1000);
  }

  async listModels(signal?: AbortSignal) {
    try {
      const { data } = await this.client.models.list({ signal, timeout: 15_000 });
      return data.map(({ id }) => id).sort();
    } catch (error) {
      throw failure(...explain(this.refusalOf(error), 'a list of models', this.connection));
    }
  }

  async complete(exchange: Exchange) {
    const { signal, spec } = exchange;
    try {
      const reply = await pRetry(() => this.send(exchange), {
        retries: CROWDED_RETRIES,
        minTimeout: 400,
        randomize: true,
        signal,
        shouldRetry: async ({ error, attemptNumber }) => {
          if (!(error instanceof Refused) || !isPassing(error.refusal)) return false;
          const { retryAfterMs = 0 } = error.refusal;
          const isPatient = this.traffic !== undefined && isPushback(error.refusal);
          if (retryAfterMs > LONGEST_WAIT_MS || (attemptNumber > RETRIES && !isPatient)) return false;
          return sleep(retryAfterMs, true, { signal });
        },
      });
      this.traffic?.ended(spec.name);
      return reply;
    } catch (thrown) {
      if (signal?.aborted) throw cancelled();
      const refusal = thrown instanceof Refused ? thrown.refusal : undefined;
      const error = refusal ? failure(...explain(refusal, spec.name, this.connection)) : thrown;
      if (error instanceof RetacError) this.traffic?.ended(spec.name, { error, refusal });
      throw error;
    }
  }

  private async send(exchange: Exchange): Promise<ReturnType<typeof textOf> & Pick<Try, 'usage' | 'ms'>> {
    const { spec, frames } = exchange;
    const attempt = () => this.attempt(exchange);
    const worst = () => worstCase(exchange, this.connection.prices);
    const sent = await (this.traffic?.meter(spec.name, worst(), attempt) ?? attempt());
    const { body, completion, refusal, usage, ms } = sent;
    if (!completion) {
      const said = [refusal.status, refusal.detail].filter(Boolean).join(': ');
      exchange.onFailedTry({ outcome: 'failed', reply: null, error: said, usage, ms });
      const field = refusedField(refusal, body);
      if (!field) throw new Refused(refusal);
      this.refused.add(`${spec.name} ${field}`);
      return this.send(exchange);
    }
    const reply = { ...textOf(completion), usage, ms };
    const reject = (cause: string, remedy: string) => {
      exchange.onFailedTry({ outcome: 'failed', reply: reply.text, error: cause, usage: reply.usage, ms: reply.ms });
      return failure(cause, remedy);
    };
    if (droppedFrames(completion, frames, exchange.imageSize, this.url.port === '11434')) {
      throw reject(
        `The endpoint read only ${reply.usage?.input ?? 0} tokens for ${frames.length} frames, so it dropped some.`,
        `Use a vision model with a larger context (Ollama: OLLAMA_CONTEXT_LENGTH=32768), ${SMALLER}`,
      );
    }
    if (reply.cutOff && !reply.text) {
      throw reject(
        `${spec.name} reached its token cap before it began to reply.`,
        'Raise maxTokens in its profile, and rerun.',
      );
    }
    return reply;
  }

  private async attempt(exchange: Exchange) {
    if (exchange.signal?.aborted) throw cancelled();
    const body = this.bodyOf(exchange);
    const started = performance.now();
    const elapsed = () => Math.round(performance.now() - started);
    try {
      const completion = await this.post(body, exchange);
      return { body, completion, usage: usageOf(completion, this.connection.prices), ms: elapsed() };
    } catch (error) {
      const refusal = this.refusalOf(error);
      // A refusal costs nothing; what a lost reply cost is unknown.
      return { body, refusal, usage: refusal.status === undefined ? null : FREE, ms: elapsed() };
    }
  }

  private async post(body: Record<string, unknown>, { pictures = [], signal }: Exchange) {
    // The client never takes its listener off a signal, and the caller's may outlive thousands of requests.
    const own = new AbortController();
    const cancel = () => own.abort();
    signal?.addEventListener('abort', cancel);
    const raw = await this.client
      .post('/chat/completions', { ...payloadOf(body, pictures), signal: own.signal })
      .finally(() => signal?.removeEventListener('abort', cancel));
    const completion = Completion.safeParse(raw).data;
    if (completion?.choices?.length && !completion.error) return completion;
    const code = completion?.error?.code;
    const status = typeof code === 'number' ? code : completion ? 502 : 400;
    throw new Refused({ status, detail: completion?.error?.message ?? 'the reply is not a chat completion' });
  }

  private bodyOf({ spec, role, schema, messages, seed }: Exchange) {
    const isRefused = (field: string) => this.refused.has(`${spec.name} ${field}`);
    // OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
    const newName = isRefused('max_tokens') || /(^|\.)(openai|azure)\.com$/.test(this.url.hostname);
    const json_schema = { name: role, strict: isClosed(schema), schema };
    const fields = {
      ...this.connection.extra,
      model: spec.name,
      messages,
      ...defined({
        [newName ? 'max_completion_tokens' : 'max_tokens']: spec.maxTokens,
        temperature: spec.temperature,
        top_p: spec.topP,
        seed,
        reasoning_effort: spec.reasoningEffort,
        response_format: spec.enforceSchema === false ? undefined : { type: 'json_schema', json_schema },
      }),
    };
    return Object.fromEntries(Object.entries(fields).filter(([field]) => !isRefused(field)));
  }

  private refusalOf(error: unknown): Refusal {
    const refusal = error instanceof Refused ? error.refusal : readError(error);
    // Refusals are stored in the run, and some servers repeat the key that they were sent.
    const { apiKey } = this.connection;
    const detail = apiKey ? refusal.detail.replaceAll(apiKey, '[key]') : refusal.detail;
    return { ...refusal, detail: detail.replace(/\bsk-[\w*-]{8,}/g, '[key]').slice(0, 2000) };
  }
}

const defined = (fields: object) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));

function readError(error: unknown): Refusal {
  if (!(error instanceof APIError) || typeof error.status !== 'number') return { detail: rootCause(error) };
  const wait = (error.headers as Headers | undefined)?.get('retry-after') ?? '0';
  const retryAfterMs = Number.isNaN(Number(wait)) ? Date.parse(wait) - Date.now() : Number(wait) * 1000;
  const kind = error.code ?? error.type;
  const detail = `${error.message.replace(/^\d+ /, '')}${typeof kind === 'string' ? ` [${kind}]` : ''}`;
  return { status: error.status, detail, retryAfterMs: Math.max(0, retryAfterMs || 0) };
}
