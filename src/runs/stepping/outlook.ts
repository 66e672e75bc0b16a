import { inputError } from '../../errors';
import { withEdits } from '../../graph/edits';
import type { Edit } from '../../graph/entries';
import type { Visit } from '../../graph/history';
import { effectsBehind, visitAt } from '../../graph/lookup';
import { isContainer } from '../../json';
import { brief } from '../../text';
import type { Walk } from './course';
import { END, type Place } from './places';

/** A value, with the expression that names it and, if it is in a node, where an edit of it would go. */
export interface Found {
  value: unknown;
  expression: string;
  home?: { visit: Visit; path: string[] } | undefined;
}

export function fieldOf({ value, expression, home }: Found, field: string): Found {
  const inner = `${expression}.${field}`;
  if (isContainer(value) && Object.keys(value).includes(field))
    return { value: value[field], expression: inner, home: home && { ...home, path: [...home.path, field] } };
  if (['size', 'length'].includes(field) && (Array.isArray(value) || typeof value === 'string'))
    return { value: value.length, expression: inner };
  const fields = isContainer(value) ? `It has ${brief(Object.keys(value).join(', '), 200) || 'none'}.` : undefined;
  throw inputError(`${expression} has no field "${field}".`, fields ?? `It is ${brief(JSON.stringify(value), 60)}.`);
}

/** What can be seen from a place: the run up to there, with the edits that are waiting for the next step. */
export class Outlook {
  /** The nodes with a value so far, this place's parts included. */
  private readonly reached = new Map<string, Visit>();

  constructor(
    readonly walk: Walk,
    readonly place: Place,
    private readonly edits: readonly Edit[] = [],
  ) {
    let passed = false;
    for (const { key, depth, visit } of walk.places) {
      if (passed && depth === 0) break;
      passed ||= key === place.key;
      if (visit?.value !== undefined) this.reached.set(visit.ref, visit);
    }
  }

  /** This node's value, or at the end, the branch's result. */
  get own(): Found | undefined {
    const { visit, ref } = this.place;
    if (ref === END) return { value: this.walk.branch.result ?? {}, expression: END };
    return visit?.value === undefined ? undefined : this.found(visit, visit.ref);
  }

  /** The call that is made here, or that this node came from. */
  get call() {
    const { calls, visit } = this.place;
    const { effect } = calls[0] ?? (visit && effectsBehind(this.walk.branch, visit)[0]) ?? {};
    return effect && this.walk.history.calls.get(effect.call);
  }

  /** The latest node of each id. One that this round does not use goes by its ref. */
  get state() {
    const latest = new Map([...this.reached.values()].map((visit) => [visit.id, visit]));
    return [...latest.values()].map((visit) =>
      this.found(visit, visit.lasting || visit.rounds.includes(this.place.round) ? visit.id : visit.ref),
    );
  }

  /** The names that are no node's: this node's fields, and what the debugger adds. */
  get locals() {
    const { own, call, place } = this;
    const locals = new Map<string, Found>();
    const add = (expression: string, value: unknown) => locals.set(expression, { value, expression });
    add('round', place.round);
    if (call) add('request', call.request);
    if (call) add('tries', call.tries);
    if (!own) return locals;
    locals.set('node', own);
    if (place.ref === END) locals.set(END, own);
    for (const field of isContainer(own.value) ? Object.keys(own.value) : [])
      if (!locals.has(field)) locals.set(field, fieldOf(own, field));
    return locals;
  }

  /** `evidence/s1.1.value`, `reasoning@0.claims.0`, `request.prompt`. Ids have dots too, so the longest wins. */
  find(path: string): Found {
    const segments = path.replace(/\[(\d+)\]/g, '.$1').split('.');
    const branch = { ...this.walk.branch, visits: this.reached };
    for (let length = segments.length; length > 0; length--) {
      const name = segments.slice(0, length).join('.');
      const visit = visitAt(branch, name);
      const root = visit ? this.found(visit, name) : length === 1 ? this.locals.get(name) : undefined;
      if (root) return segments.slice(length).reduce(fieldOf, root);
    }
    throw inputError(`Nothing here is named "${path}".`, `So far there are ${brief(this.names.join(', '), 400)}.`);
  }

  /** What a path can begin with. */
  get names() {
    return [...this.state.map(({ expression }) => expression), ...this.locals.keys()];
  }

  isEdited({ home }: Found) {
    const within = home?.path.map((field) => `${field}.`).join('') ?? '';
    return this.edits.some(({ node, path }) => node === home?.visit.ref && `${path}.`.startsWith(within));
  }

  private found(visit: Visit, expression: string): Found {
    const edits = this.edits.filter(({ node }) => node === visit.ref);
    const value = edits.length > 0 ? withEdits(visit.value, edits) : visit.value;
    return { value, expression, home: { visit, path: [] } };
  }
}
