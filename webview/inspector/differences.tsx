import type { Difference } from '../../src/graph/difference';

const MAX_SHOWN = 200;

const show = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

export function Differences({ differences }: { differences: Difference[] }) {
  return (
    <ul className="differences">
      {differences.slice(0, MAX_SHOWN).map(({ path, before, after }) => (
        <li key={path}>
          <b>{path}</b>
          {before !== undefined && <del>− {show(before)}</del>}
          {after !== undefined && <ins>+ {show(after)}</ins>}
        </li>
      ))}
      {differences.length > MAX_SHOWN && <li>and {differences.length - MAX_SHOWN} more</li>}
    </ul>
  );
}
