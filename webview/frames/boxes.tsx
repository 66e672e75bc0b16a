// The boxes on a frame, and the gestures that change them.
import { useState, type KeyboardEvent, type PointerEvent } from 'react';
import type { Frame } from '../../src/frame';
import type { Box } from '../../src/operations/detection/record';
import type { FrameBox } from '../../src/protocol';
import { BoxTags } from '../labels/tags';
import { classes } from '../names';
import { selectBox } from '../state/actions';
import { isLocked, setState, useStore } from '../state/store';
import { deleteBox, keyOf, moveBox, warmUp } from './box-actions';
import { adjusted, type Grip } from './box-edits';
import { labelOf } from './sightings';
import type { Sightings } from './use-sightings';

const GRIPS: Grip[] = ['n', 'e', 's', 'w', 'ne', 'se', 'sw', 'nw'];
/** In pixels of the screen. A shorter drag is a click. */
const SLIP = 4;
const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface Drag {
  /** Undefined while a new box is drawn. */
  detection: FrameBox | undefined;
  grip: Grip;
  start: { x: number; y: number; box: Box };
  now?: Box;
}

const areaOf = ([x0, y0, x1, y1]: Box) => (x1 - x0) * (y1 - y0);

function placed(box: Box, { width, height }: Frame, ...looks: (string | false | undefined)[]) {
  const [x0, y0, x1, y1] = box;
  const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;
  return {
    className: classes(...looks, x0 > width / 2 && 'right', y0 < height / 10 && 'high'),
    style: {
      left: percent(x0, width),
      top: percent(y0, height),
      width: percent(x1 - x0, width),
      height: percent(y1 - y0, height),
      // The small ones go on top, so that each can be clicked.
      zIndex: Math.round(1000 * (1 - Math.min(areaOf(box) / (width * height), 1))),
    },
  };
}

export function Boxes({ frame, sightings }: { frame: Frame; sightings: Sightings }) {
  const { inFrame, marks, sought, colourOf } = sightings;
  const chosen = useStore((state) => state.box && keyOf(state.box));
  const sketch = useStore((state) => (state.sketch?.frame === frame.id ? state.sketch.box : undefined));
  const locked = useStore(isLocked);
  const [drag, setDrag] = useState<Drag>();
  const canDraw = !locked && sought.length > 0;

  function onPointerDown({ target, currentTarget, clientX: x, clientY: y, pointerId, button, shiftKey }: PointerEvent) {
    if (locked || button !== 0 || !(target instanceof HTMLElement)) return;
    const pressed = shiftKey ? undefined : target.closest<HTMLElement>('[data-box]')?.dataset.box;
    const detection = inFrame.find((one) => keyOf(one) === pressed);
    if (!detection && !canDraw) return;
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const [column, row] = [((x - left) * frame.width) / width, ((y - top) * frame.width) / width];
    const grip = detection ? ((target.dataset.grip as Grip | undefined) ?? 'nesw') : 'se';
    target.setPointerCapture(pointerId);
    setDrag({ detection, grip, start: { x, y, box: detection?.box ?? [column, row, column, row] } });
    if (detection) selectBox(detection);
  }

  function boxAt({ currentTarget, clientX, clientY }: PointerEvent, { start, grip, now }: Drag) {
    const [dx, dy] = [clientX - start.x, clientY - start.y];
    const scale = frame.width / currentTarget.clientWidth;
    return (now ?? Math.hypot(dx, dy) >= SLIP) ? adjusted(start.box, grip, dx * scale, dy * scale, frame) : undefined;
  }

  function onPointerMove(event: PointerEvent) {
    const now = drag && boxAt(event, drag);
    if (!now) return;
    setDrag({ ...drag, now });
    if (drag.detection) warmUp(drag.detection, now);
  }

  function onPointerUp(event: PointerEvent) {
    const box = drag && boxAt(event, drag);
    setDrag(undefined);
    if (!box || areaOf(box) === 0) return;
    if (drag.detection) moveBox(drag.detection, box);
    else setState({ sketch: { frame: frame.id, box } });
  }

  function onKeyDown(event: KeyboardEvent, detection: FrameBox) {
    const [dx, dy] = ARROWS[event.key] ?? [];
    const step = Math.max(1, Math.round(frame.width / 100));
    if (locked || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'Delete' || event.key === 'Backspace') deleteBox(detection);
    else if (dx !== undefined && dy !== undefined) {
      const box = adjusted(detection.box, event.shiftKey ? 'se' : 'nesw', dx * step, dy * step, frame);
      if (areaOf(box) > 0) moveBox(detection, box, true);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const unnamed = drag?.now && !drag.detection ? drag.now : sketch;
  return (
    <div
      className={classes('boxes', !locked && 'editable', canDraw && 'drawable', marks.length > 0 && 'marked')}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerCancel={() => setDrag(undefined)}
    >
      {inFrame.map((detection) => {
        const { object, score, detector } = detection;
        const key = keyOf(detection);
        const box = (drag?.detection && keyOf(drag.detection) === key && drag.now) || detection.box;
        const { className, style } = placed(box, frame, 'box', key === chosen && 'chosen');
        return (
          <button
            key={key}
            type="button"
            data-box={key}
            className={className}
            style={{ ...style, '--colour': colourOf(object) } as object}
            title={`[${box.join(', ')}] by ${detector}${locked ? '' : '\nArrows move it, Shift+arrows resize it, Delete removes it'}`}
            onClick={({ shiftKey }) => shiftKey || selectBox(detection)}
            onKeyDown={(event) => onKeyDown(event, detection)}
          >
            <span>
              {object} {score.toFixed(2)}
            </span>
            <BoxTags target={{ node: detection.record, frame: frame.id, box: detection.box }} />
            {!locked && GRIPS.map((grip) => <i key={grip} data-grip={grip} />)}
          </button>
        );
      })}
      {marks.map((mark, index) => (
        <div key={index} {...placed(mark.box, frame, 'marker', mark.chosen && 'chosen')}>
          <span>{labelOf(mark)}</span>
        </div>
      ))}
      {unnamed && <div {...placed(unnamed, frame, 'marker sketch')} />}
    </div>
  );
}
