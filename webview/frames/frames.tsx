import { useMemo, useState, type KeyboardEvent } from 'react';
import type { Snapshot } from '../../src/protocol';
import { Button, IconButton } from '../controls';
import { host } from '../host';
import { Notice } from '../notice';
import { attempt } from '../state/actions';
import { setState, useStore } from '../state/store';
import { Filmstrip } from './filmstrip';
import { Lanes } from './lanes';
import { timeOf } from './picture';
import { lanesOf } from './sightings';
import { Viewer } from './viewer';

const MAX_ZOOM = 8;
const HUES = [45, 190, 325, 105, 265, 15, 160, 220];

/** The branch's boxes, with pending edits, and those that a detector at work has reported so far. */
function useBoxes({ view, boxes }: Snapshot) {
  const previewed = useStore((state) => state.preview?.value?.boxes);
  const progress = useStore((state) => state.progress);
  const selected = useStore((state) => state.selected);
  return useMemo(() => {
    const hidden = new Set(
      view.nodes.filter(({ replaced, ref }) => replaced && ref !== selected).map(({ ref }) => ref),
    );
    const all = [...(previewed ?? boxes), ...Object.values(progress).flatMap((report) => report.boxes)];
    return all.filter(({ record }) => !hidden.has(record));
  }, [view, boxes, previewed, progress, selected]);
}

export function Frames({ snapshot }: { snapshot: Snapshot }) {
  const { view, pictures, trusted } = snapshot;
  const { frames, nodes } = view;
  const threshold = useStore((state) => state.threshold);
  const selected = useStore((state) => nodes.find(({ ref }) => ref === state.selected));
  const all = useBoxes(snapshot);
  const boxes = useMemo(() => all.filter(({ score }) => score >= threshold), [all, threshold]);
  const lanes = useMemo(() => lanesOf(nodes, boxes), [nodes, boxes]);
  const id = useStore((state) => state.frame) ?? all[0]?.frame_id;
  const frame = frames.find((other) => other.id === id) ?? frames[0];
  const [zoom, setZoom] = useState(1);
  if (!frame) return <p className="quiet">This run has no frames.</p>;

  const colourOf = (object: string) =>
    `hsl(${HUES[lanes.findIndex((lane) => lane.object === object) % HUES.length] ?? 0} 90% 62%)`;

  function onKeyDown(event: KeyboardEvent) {
    const now = frame?.id ?? 1;
    const next = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 1, End: frames.length }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    if (frames.some((other) => other.id === next)) setState({ frame: next });
  }

  return (
    <div className="frames">
      <Viewer
        frame={frame}
        pictures={pictures}
        zoom={zoom}
        colourOf={colourOf}
        boxes={boxes.filter(({ frame_id }) => frame_id === frame.id)}
      />
      <div className="reel">
        <div className="frame-bar">
          <span className="caption" aria-live="polite">
            <b>Frame {frame.id}</b> of {frames.length}
            <span className="quiet">source frame {frame.sourceIndex}</span>
            <span className="quiet">{timeOf(frame)}</span>
          </span>
          <label>
            Score ≥ {threshold.toFixed(2)}
            <input
              type="range"
              min={0}
              max={1}
              step={0.01}
              value={threshold}
              onChange={({ target }) => setState({ threshold: target.valueAsNumber })}
            />
          </label>
          <span>
            <IconButton
              icon="zoom-out"
              label="Zoom out of the frame"
              disabled={zoom === 1}
              onClick={() => setZoom(zoom / 2)}
            />
            <IconButton
              icon="zoom-in"
              label="Zoom in on the frame"
              disabled={zoom === MAX_ZOOM}
              onClick={() => setZoom(zoom * 2)}
            />
          </span>
        </div>
        {pictures.state === 'missing' && (
          <Notice severity="warning" text={pictures.message}>
            {trusted && <Button onClick={() => void attempt('header', host.restorePictures({}))}>Try Again</Button>}
          </Notice>
        )}
        <Filmstrip
          frames={frames}
          shown={frame}
          cited={selected?.frames ?? []}
          pictures={pictures}
          onKeyDown={onKeyDown}
        />
        <Lanes lanes={lanes} frames={frames} shown={frame} selected={selected} colourOf={colourOf} />
      </div>
    </div>
  );
}
