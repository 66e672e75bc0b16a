// OTLP over HTTP, to an address that the user gave.
import * as z from 'zod';
import { cancelled, failure, rootCause } from '../../errors';
import { sum } from '../../lists';
import { brief } from '../../text';
import { parseInput } from '../../validation';
import { decode } from './protobuf';
import type { Span } from './span';
import { asProtobuf } from './write';

/** Collectors refuse requests of more than 4 to 20 MB. */
const BATCH_BYTES = 3e6;
const TIMEOUT_MS = 60_000;
const Address = z.url({ protocol: /^https?$/, error: 'expected an address such as http://localhost:6006' });
const Reply = z.object({
  partialSuccess: z.object({ rejectedSpans: z.number(), errorMessage: z.string().optional() }),
});

/** Roughly, in bytes. */
export const sizeOf = ({ attributes }: Span) =>
  sum(Object.values(attributes).map((value) => (typeof value === 'string' ? value.length : 0)));

function batchesOf(spans: readonly Span[]) {
  const batches: Span[][] = [];
  let room = 0;
  for (const span of spans) {
    if (sizeOf(span) >= room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(span);
    room -= sizeOf(span);
  }
  return batches;
}

/** `OTEL_EXPORTER_OTLP_HEADERS` go only to the host that `OTEL_EXPORTER_OTLP_ENDPOINT` names. */
function headersFor({ origin }: URL) {
  const { OTEL_EXPORTER_OTLP_ENDPOINT: own = '', OTEL_EXPORTER_OTLP_HEADERS: list = '' } = process.env;
  const pairs = URL.canParse(own) && new URL(own).origin === origin ? [...list.matchAll(/([^=,\s]+)\s*=([^,]*)/g)] : [];
  return pairs.map(([, name = '', value = '']) => [name, decodeURIComponent(value.trim())]);
}

export function collectorAt(address: string) {
  const url = new URL(parseInput(Address, address, 'The collector', 'Give the address of its HTTP port.'));
  if (!url.pathname.endsWith('/traces')) url.pathname = `${url.pathname.replace(/\/$/, '')}/v1/traces`;
  return url;
}

export async function send(spans: readonly Span[], url: URL, cancel?: AbortSignal) {
  const refuse = (what: string, remedy: string) => failure(`The collector at ${url.host} ${what}.`, remedy);
  for (const batch of batchesOf(spans)) {
    let response, body;
    try {
      response = await fetch(url, {
        method: 'POST',
        headers: [...headersFor(url), ['content-type', 'application/x-protobuf']],
        body: asProtobuf(batch),
        // The run goes to the address that was given, and to no other.
        redirect: 'manual',
        signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(cancel ? [cancel] : [])]),
      });
      body = Buffer.from(await response.arrayBuffer());
    } catch (error) {
      if (cancel?.aborted) throw cancelled();
      throw refuse(`did not answer (${rootCause(error)})`, 'Check that it runs, and that this is its HTTP port.');
    }
    const { ok, status, headers } = response;
    if (status === 401 || status === 403)
      throw refuse(`wants a key (${status})`, 'Set OTEL_EXPORTER_OTLP_ENDPOINT to it, and OTEL_EXPORTER_OTLP_HEADERS.');
    // A web application answers any address with its page.
    if (!ok || headers.get('content-type')?.includes('html'))
      throw refuse(`did not take the trace (${status}: ${brief(body.toString(), 160)})`, 'Check its address.');
    const isProtobuf = headers.get('content-type')?.includes('protobuf');
    const partly = isProtobuf && Reply.safeParse(decode('Response', body)).data?.partialSuccess;
    if (partly)
      throw refuse(
        `dropped ${partly.rejectedSpans} of the spans (${brief(partly.errorMessage ?? '')})`,
        'See its log.',
      );
  }
}
