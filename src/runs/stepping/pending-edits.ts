import { isDeepStrictEqual } from 'node:util';
import { getProperty, stringifyPath } from 'dot-prop';
import { inputError } from '../../errors';
import { inheritEdits } from '../../graph/edits';
import type { Edit } from '../../graph/entries';
import { brief } from '../../text';
import { editsFor } from '../editing';
import type { Course } from './course';
import type { Found } from './outlook';

/** `edits` and the setting of `target` to `text`. Throws if that would leave its node malformed. */
export function withSetting(course: Course, edits: readonly Edit[], target: Found, text: string) {
  const { home, expression } = target;
  if (!home) throw inputError(`${expression} cannot be set.`, "Set a field of a node, or edit the role's prompt.");
  if (home.path.length === 0)
    throw inputError(`${expression} cannot be set as a whole.`, 'Set one of its fields instead.');
  const { visit } = home;
  const path = stringifyPath(home.path, { preferDotForIndices: true });
  const edit = { node: visit.ref, key: visit.key, path, value: valueIn(text, target.value) };
  const { walk } = course;
  const checked = editsFor(course.host, walk, walk.branch, inheritEdits(edits, [edit])).edits;
  // Setting a value back takes the edit away.
  const isChange = ({ node, path, value }: Edit) =>
    !isDeepStrictEqual(value, getProperty(walk.branch.visits.get(node)?.value, path));
  return checked.filter(isChange);
}

/** JSON, or bare words where text is wanted. */
function valueIn(text: string, old: unknown): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const isWords = (typeof old === 'string' || old === null) && /^\s*[^\s"'[{]/.test(text);
    if (isWords) return text.trim();
    throw inputError(`Cannot read the value: ${brief(text, 60)}.`, 'Write JSON, such as 4, "text", [4, 5] or null.');
  }
}
