import type { KeyboardEvent } from 'react';
import { focusOn } from '../focus';
import { shortName } from '../names';
import { setState, type State } from '../state/store';
import { addBox } from './box-actions';
import type { Sightings } from './use-sightings';

const cancel = () => setState({ sketch: undefined });

function onKeyDown(event: KeyboardEvent<HTMLElement>) {
  const { key, currentTarget, target } = event;
  const items = [...currentTarget.querySelectorAll('button')];
  const by = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (by) items.at((items.findIndex((item) => item === target) + by) % items.length)?.focus();
  else if (key === 'Escape') focusOn('.viewer');
  else return;
  event.preventDefault();
}

/** Asks what a box that was just drawn is a box of. Leaving the menu drops the box. */
export function Naming({ sketch, sightings }: { sketch: NonNullable<State['sketch']>; sightings: Sightings }) {
  const { sought, colourOf } = sightings;
  return (
    <div
      className="naming"
      role="menu"
      aria-label="What is in the new box?"
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || cancel()}
    >
      <span className="quiet" aria-hidden>
        This is a box of
      </span>
      {sought.map((one, index) => (
        <button
          key={`${one.node.ref} ${one.object}`}
          type="button"
          role="menuitem"
          autoFocus={index === 0}
          style={{ '--colour': colourOf(one.object) } as object}
          onClick={() => addBox(one, sketch.frame, sketch.box)}
        >
          {one.object} <span className="quiet">{shortName(one.node)}</span>
        </button>
      ))}
    </div>
  );
}
