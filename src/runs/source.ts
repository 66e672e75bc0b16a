// Source code in a node, such as a model wrote it, and what came of running it. It is all read from the graph.
import { getProperty } from 'dot-prop';
import type { Branch, Visit } from '../graph/history';
import { errorIn } from '../operations/toolbox';
import { jsonSchemaOf } from '../validation';
import { editingOf } from './editing';
import type { Host, LoadedRun } from './host';

/** The node's first editable field that has a media type. */
export function sourceFieldOf(host: Host, run: LoadedRun, branch: Branch, visit: Visit) {
  const editing = editingOf(host, run, branch, visit);
  const fields = Object.entries((editing && jsonSchemaOf(editing.schema).properties) ?? {});
  return fields.flatMap(([field, { contentMediaType }]) => (contentMediaType ? { field, contentMediaType } : []))[0];
}

export function sourceIn({ value }: Visit, field: string) {
  const text: unknown = getProperty(value, field);
  return typeof text === 'string' ? text : undefined;
}

/** The operation that reads a node is what runs it, and all else that this reads are its inputs. */
export function executionOf({ visits }: Branch, source: Visit) {
  const result = [...visits.values()].find(({ effect, reads }) => effect?.paid === false && reads.includes(source.ref));
  if (!result) return undefined;
  const error = result.error ?? errorIn(result.value);
  const inputs = result.reads.flatMap((ref) => (ref === source.ref ? [] : (visits.get(ref) ?? [])));
  return { result, inputs, error, line: Number(/^Line (\d+):/.exec(error ?? '')?.[1] ?? 1) };
}
