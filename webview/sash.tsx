import type { KeyboardEvent, PointerEvent } from 'react';

interface Props {
  label: string;
  /** Of the pane that it is in, and resizes. */
  edge: 'left' | 'top';
  size: number;
  most: number;
  /** Undefined restores the usual size. */
  onResize: (size: number | undefined) => void;
}

const LEAST = 120;
const STEP = 24;

export function Sash({ label, edge, size, most, onResize }: Props) {
  const resize = (wanted: number) => onResize(Math.round(Math.min(Math.max(wanted, LEAST), most)));

  function onPointerMove({ currentTarget, pointerId, clientX, clientY }: PointerEvent) {
    const pane = currentTarget.parentElement?.getBoundingClientRect();
    if (pane && currentTarget.hasPointerCapture(pointerId))
      resize(edge === 'left' ? pane.right - clientX : pane.bottom - clientY);
  }

  function onKeyDown({ key }: KeyboardEvent) {
    const by = { ArrowLeft: STEP, ArrowUp: STEP, ArrowRight: -STEP, ArrowDown: -STEP }[key];
    if (by) resize(size + by);
  }

  return (
    <div
      className={`sash ${edge}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={edge === 'left' ? 'vertical' : 'horizontal'}
      aria-valuenow={size}
      aria-valuemin={LEAST}
      aria-valuemax={most}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => onResize(undefined)}
      onKeyDown={onKeyDown}
    />
  );
}
