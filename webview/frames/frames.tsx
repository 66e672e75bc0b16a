import { useState, type KeyboardEvent } from 'react';
import type { Snapshot } from '../../src/protocol';
import { Button, IconButton, Notice } from '../controls';
import { host } from '../host';
import { attempt } from '../state/actions';
import { setState, useStore } from '../state/store';
import { Filmstrip } from './filmstrip';
import { FrameTools } from './frame-tools';
import { Lanes } from './lanes';
import { timeOf } from './picture';
import { useSightings } from './use-sightings';
import { Viewer } from './viewer';

const MAX_ZOOM = 8;

export function Frames({ snapshot }: { snapshot: Snapshot }) {
  const { view, pictures, trusted } = snapshot;
  const { frames } = view;
  const threshold = useStore((state) => state.threshold);
  const sightings = useSightings(snapshot);
  const { frame, selected, lanes, colourOf, stepFrame } = sightings;
  const [zoom, setZoom] = useState(1);
  if (!frame) return !snapshot.prelude && <p className="quiet">This run has no frames.</p>;

  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    stepFrame(by);
  }

  return (
    <div className="frames">
      <Viewer frame={frame} sightings={sightings} pictures={pictures} zoom={zoom} />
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
            <FrameTools snapshot={snapshot} frame={frame} sightings={sightings} />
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
        <Lanes lanes={lanes} frames={frames.length} shown={frame.id} selected={selected} colourOf={colourOf} />
      </div>
    </div>
  );
}

/** The shown frame alone, to stand beside another view. */
export function FrameAside({ snapshot }: { snapshot: Snapshot }) {
  const sightings = useSightings(snapshot);
  const { frame, stepFrame } = sightings;
  if (!frame) return null;
  return (
    <div className="frame-aside">
      <Viewer frame={frame} sightings={sightings} pictures={snapshot.pictures} zoom={1} />
      <div className="frame-bar">
        <IconButton icon="chevron-left" label="Previous frame" onClick={() => stepFrame(-1)} />
        <IconButton icon="chevron-right" label="Next frame" onClick={() => stepFrame(1)} />
        <span className="caption" aria-live="polite">
          <b>Frame {frame.id}</b> of {snapshot.view.frames.length}
        </span>
        <FrameTools snapshot={snapshot} frame={frame} sightings={sightings} />
      </div>
    </div>
  );
}
