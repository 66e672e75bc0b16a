// OTLP as tools really write it: JSON that strays from the specification, JSON Lines, or protobuf.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import * as z from 'zod';
import { inputError, messageOf } from '../../errors';
import { brief, count } from '../../text';
import { decode } from './protobuf';
import { isObject, type Attributes, type Span } from './span';

const camelCase = (name: string) => name.replace(/_([a-z])/g, (_, first: string) => first.toUpperCase());

/** Some tools keep protobuf's own field names, such as `span_id`. */
const message = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess(
    (value) =>
      isObject(value)
        ? Object.fromEntries(Object.entries(value).map(([name, field]) => [camelCase(name), field]))
        : value,
    z.object(shape),
  );

const List = z.array(z.unknown()).catch([]);
const Text = z.string().catch('');
const Time = z.coerce
  .number()
  .positive()
  .max(2 ** 64)
  .transform((nanoseconds) => nanoseconds / 1e6)
  .optional()
  .catch(undefined);

/** Hexadecimal, perhaps without its leading zeros, or base64. */
const idOf = (bytes: number) =>
  z.string().transform((id) => {
    const hex = id.replace(/^0x|-/g, '');
    if (/^[\da-f]+$/i.test(hex)) return hex.toLowerCase().padStart(2 * bytes, '0');
    const decoded = Buffer.from(id, 'base64');
    return decoded.length === bytes ? decoded.toString('hex') : id;
  });
const SpanId = idOf(8).refine((id) => !/^0*$/.test(id));
const TraceId = idOf(16).catch('');

const RawSpan = message({
  traceId: TraceId,
  spanId: SpanId,
  parentSpanId: SpanId.optional().catch(undefined),
  name: Text,
  startTimeUnixNano: Time,
  endTimeUnixNano: Time,
  attributes: z.unknown().optional(),
  events: List,
  links: List,
  status: message({ code: z.unknown().optional(), message: Text }).catch({ message: '' }),
});
const RawEvent = message({ name: Text, attributes: z.unknown().optional() });
const RawLink = message({ spanId: SpanId });
const Scope = message({ spans: List }).catch({ spans: [] });
const Batch = message({
  resource: z.object({ attributes: z.unknown().optional() }).catch({}),
  scopeSpans: List,
  instrumentationLibrarySpans: List,
});
const Document = message({
  resourceSpans: List,
  batches: List,
  // The query APIs of Tempo and Jaeger wrap the document.
  trace: z.unknown().optional(),
  result: z.unknown().optional(),
});

function batchesIn(json: unknown): unknown[] {
  if (Array.isArray(json)) return json.flatMap(batchesIn);
  const document = Document.safeParse(json).data;
  if (!document) return [];
  return [...document.resourceSpans, ...document.batches, ...batchesIn(document.trace ?? document.result)];
}

export interface Reading {
  spans: Span[];
  /** What was skipped. */
  notes: string[];
}

class Reader {
  readonly spans: Span[] = [];
  readonly skipped = { span: 0, attribute: 0, line: 0 };

  take(json: unknown) {
    for (const batch of batchesIn(json).flatMap((one) => Batch.safeParse(one).data ?? [])) {
      const resource = this.attributes(batch.resource.attributes);
      for (const scope of [...batch.scopeSpans, ...batch.instrumentationLibrarySpans])
        for (const span of Scope.parse(scope).spans) this.span(span, resource);
    }
  }

  private span(json: unknown, resource: Attributes) {
    const raw = RawSpan.safeParse(json).data;
    if (!raw) {
      this.skipped.span++;
      return;
    }
    const { code, message } = raw.status;
    const start = raw.startTimeUnixNano ?? raw.endTimeUnixNano ?? this.spans.at(-1)?.end ?? 0;
    this.spans.push({
      trace: raw.traceId,
      id: raw.spanId,
      parent: raw.parentSpanId,
      name: raw.name,
      start,
      end: Math.max(start, raw.endTimeUnixNano ?? 0),
      attributes: this.attributes(raw.attributes),
      events: raw.events
        .flatMap((event) => RawEvent.safeParse(event).data ?? [])
        .map(({ name, attributes }) => ({ name, attributes: this.attributes(attributes) })),
      links: raw.links.flatMap((link) => RawLink.safeParse(link).data?.spanId ?? []),
      error: code === 2 || (typeof code === 'string' && /^2$|ERROR$/i.test(code)) ? message : undefined,
      resource,
    });
  }

  /** A list of keys and typed values, or else a plain object. */
  private attributes(json: unknown): Attributes {
    if (isObject(json)) return json;
    const pairs = List.parse(json).flatMap((pair): [string, unknown][] => {
      const value = isObject(pair) ? this.value(pair.value) : undefined;
      if (isObject(pair) && typeof pair.key === 'string' && value !== undefined) return [[pair.key, value]];
      this.skipped.attribute++;
      return [];
    });
    return Object.fromEntries(pairs);
  }

  private value(json: unknown): unknown {
    if (!isObject(json)) return json ?? null;
    const [type = '', value] = Object.entries(json).find(([, one]) => one !== null) ?? [];
    const values = isObject(value) ? value.values : value;
    switch (type.replace(/_?value$/i, '')) {
      case '':
        return this.value(value);
      case 'array':
        return List.parse(values).map((item) => this.value(item) ?? null);
      case 'kvlist':
        return this.attributes(values);
      case 'int':
        // One that a number would round stays as text.
        return typeof value === 'string' && Number.isSafeInteger(Number(value)) ? Number(value) : value;
      case 'string':
      case 'bool':
      case 'double':
      case 'bytes':
        return value;
      default:
        return undefined;
    }
  }
}

const parseJson = (text: string): unknown => JSON.parse(text.replace(/("intValue"\s*:\s*)(-?\d{16,})/g, '$1"$2"'));

function readJson(text: string, reader: Reader) {
  try {
    return reader.take(parseJson(text));
  } catch (error) {
    for (const line of text.split(/[\r\n]+/).filter((one) => one.trim())) {
      try {
        reader.take(parseJson(line));
      } catch {
        // Not JSON Lines either: parsing each line of a damaged file would take long, and find nothing.
        if (++reader.skipped.line > 100 && reader.spans.length === 0) break;
      }
    }
    if (reader.spans.length === 0) throw error;
  }
}

/** One request, or as the Collector's file exporter writes them, each after its length. */
function requestsIn(bytes: Buffer) {
  if (bytes[0] === 10) return [bytes];
  const requests = [];
  for (let at = 4; bytes[at] === 10; at += 4 + bytes.readUInt32BE(at - 4))
    requests.push(bytes.subarray(at, at + bytes.readUInt32BE(at - 4)));
  return requests;
}

/** `name` begins an error's message. */
export function readSpans(bytes: Buffer, name: string): Reading {
  const reader = new Reader();
  const refuse = (reason: string) =>
    inputError(`${name} ${reason}.`, 'Give an OTLP trace (JSON, JSON Lines or protobuf), or a bundle.');
  try {
    for (const request of requestsIn(bytes)) reader.take(decode('Request', request));
  } catch {
    // Protobuf's first byte is also a line end, so this may yet be JSON.
    if (reader.spans.length > 0) reader.skipped.line++;
  }
  try {
    if (reader.spans.length === 0) readJson(legacyHookDecode(bytes, 'utf-8'), reader);
  } catch (error) {
    throw refuse(`is neither whole protobuf nor JSON (${brief(messageOf(error), 100)})`);
  }
  if (reader.spans.length === 0) throw refuse('holds no spans');
  const { span, attribute, line } = reader.skipped;
  const notes = [
    line > 0 && `Skipped ${count(line, 'damaged record')} of the file.`,
    span > 0 && `Skipped ${count(span, 'span')} without an id.`,
    attribute > 0 && `Skipped ${count(attribute, 'attribute')} of unknown form.`,
  ];
  return { spans: reader.spans, notes: notes.filter((note) => note !== false) };
}
