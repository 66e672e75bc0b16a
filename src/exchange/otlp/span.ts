export type Attributes = Record<string, unknown>;

/** A span without OTLP's wrappers. Ids are hexadecimal, and times are milliseconds since 1970. */
export interface Span {
  trace: string;
  id: string;
  parent: string | undefined;
  name: string;
  start: number;
  end: number;
  attributes: Attributes;
  events: { name: string; attributes: Attributes }[];
  /** The ids of other spans of its trace. */
  links: string[];
  /** Set if its status is an error. */
  error: string | undefined;
  /** The attributes of the process that made it. */
  resource: Attributes;
}

export const isObject = (value: unknown): value is Attributes =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
