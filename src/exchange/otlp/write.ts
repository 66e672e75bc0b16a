// Spans as an OTLP request.
import { version } from '../../../package.json';
import { encodeRequest } from './protobuf';
import type { Attributes, Span } from './span';

const INTERNAL = 1;
const STATUS = { ok: 1, error: 2 };

function anyValue(value: unknown) {
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value !== 'number') return { stringValue: JSON.stringify(value) };
  return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
}

const keyValues = (attributes: Attributes) =>
  Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined || value === null ? [] : { key, value: anyValue(value) },
  );

const nanoseconds = (ms: number) => `${Math.round(ms * 1000)}000`;

/** They share the first one's resource. */
function documentOf(spans: readonly Span[], spell: (hex: string) => unknown) {
  const written = spans.map(({ trace, id, parent, name, start, end, attributes, events, links, error }) => ({
    traceId: spell(trace),
    spanId: spell(id),
    ...(parent && { parentSpanId: spell(parent) }),
    name,
    kind: INTERNAL,
    startTimeUnixNano: nanoseconds(start),
    endTimeUnixNano: nanoseconds(end),
    attributes: keyValues(attributes),
    events: events.map((event) => ({
      timeUnixNano: nanoseconds(start),
      name: event.name,
      attributes: keyValues(event.attributes),
    })),
    links: links.map((link) => ({ traceId: spell(trace), spanId: spell(link) })),
    status: error === undefined ? { code: STATUS.ok } : { code: STATUS.error, message: error },
  }));
  const resource = { attributes: keyValues(spans[0]?.resource ?? {}) };
  return {
    resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'retac-debugger', version }, spans: written }] }],
  };
}

export const asJson = (spans: readonly Span[]) => `${JSON.stringify(documentOf(spans, (hex) => hex))}\n`;

export const asProtobuf = (spans: readonly Span[]) =>
  encodeRequest(documentOf(spans, (hex) => Buffer.from(hex, 'hex')));
