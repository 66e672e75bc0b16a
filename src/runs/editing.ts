import { getProperty, hasProperty, parsePath, stringifyPath } from 'dot-prop';
import * as z from 'zod';
import { Task } from '../agents/task';
import { inputError, messageOf } from '../errors';
import { withEdits } from '../graph/edits';
import type { Edit } from '../graph/entries';
import type { Branch, Visit } from '../graph/history';
import { findVisit } from '../graph/lookup';
import { groupBy } from '../lists';
import { operationsFor } from '../operations/registry';
import { Toolbox } from '../operations/toolbox';
import { parseInput } from '../validation';
import { agentOf } from './agent';
import { optionsOf, sceneOf } from './execute';
import type { Host, LoadedRun } from './host';

/** Sets a dotted path in a node's value. `node` is an id, with or without `@round`. */
export const Setting = z.object({ node: z.string(), path: z.string(), value: z.unknown() });
export type Setting = z.infer<typeof Setting>;

export function editingOf(host: Host, { file, history }: LoadedRun, branch: Branch, visit: Visit) {
  if (visit.value === undefined) return undefined;
  const [agent, options] = [agentOf(history.header), optionsOf(branch)];
  const tools = new Toolbox(
    operationsFor(options, host.tools, agent.operations),
    sceneOf(host, file, history, options),
  );
  return agent.editing(visit, { task: new Task(history.header), tools, branch });
}

/** Settings as edits of the keys behind their nodes. One that would leave a node malformed is refused. */
export function editsFor(host: Host, run: LoadedRun, branch: Branch, settings: readonly Setting[]) {
  const edits: Edit[] = [];
  const advice: string[] = [];
  for (const [visit, own] of groupBy(settings, ({ node }) => findVisit(branch, node))) {
    const editing = editingOf(host, run, branch, visit);
    if (!editing) {
      const remedy =
        visit.value === undefined ? 'It has no value yet: rerun first.' : 'Edit a node before or after it.';
      throw inputError(`${visit.id} cannot be edited.`, remedy);
    }
    const fields = Object.keys(editing.schema.shape);
    const unknown = (path: string) =>
      inputError(`${visit.id} has no field "${path}" to edit.`, `Its fields are ${fields.join(', ')}.`);

    let value = visit.value;
    const paths = own.map((setting) => {
      const path = plainPath(setting.path, value, fields);
      if (path === undefined) throw unknown(setting.path);
      value = withEdits(value, [{ path, value: setting.value }]);
      return path;
    });
    const parsed = parseInput(
      editing.schema,
      value,
      `That edit would leave ${visit.id} malformed`,
      'Nothing was changed.',
    );
    for (const path of paths) {
      if (!hasProperty(parsed, path)) throw unknown(path);
      edits.push({ node: visit.ref, key: visit.key, path, value: getProperty(parsed, path) });
    }
    advice.push(...[editing.advice?.(paths) ?? []].flat());
  }
  return { edits, advice };
}

/** The path with dots only, if it is under an editable field and names something that exists or can be appended. */
function plainPath(path: string, value: unknown, fields: readonly string[]) {
  let segments;
  try {
    segments = parsePath(path);
  } catch (error) {
    throw inputError(`"${path}" is not a path: ${messageOf(error)}.`, 'Write it with dots, such as detections.0.box.');
  }
  const dotted = (parts: typeof segments) => stringifyPath(parts, { preferDotForIndices: true });
  const parent: unknown = segments.length > 1 ? getProperty(value, dotted(segments.slice(0, -1))) : value;
  const last = segments.at(-1);
  const fits = Array.isArray(parent)
    ? typeof last === 'number' && last <= parent.length
    : typeof parent === 'object' && parent !== null;
  return fits && fields.includes(String(segments[0])) ? dotted(segments) : undefined;
}
