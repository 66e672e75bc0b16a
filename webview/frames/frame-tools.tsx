import type { Frame } from '../../src/frame';
import type { Snapshot } from '../../src/protocol';
import { IconButton } from '../controls';
import { exportFrame } from '../export/save';
import { annotate } from '../labels/actions';
import { canLabel } from '../labels/store';
import { isLocked, setState, useStore } from '../state/store';
import { deleteBox, keyOf } from './box-actions';
import type { Sightings } from './use-sightings';

export function FrameTools({ snapshot, frame, sightings }: { snapshot: Snapshot; frame: Frame; sightings: Sightings }) {
  const locked = useStore(isLocked);
  const chosen = useStore((state) => state.box && keyOf(state.box));
  const box = sightings.inFrame.find((one) => keyOf(one) === chosen);
  const [x, y] = [Math.round(frame.width / 8), Math.round(frame.height / 8)];
  return (
    <>
      {!snapshot.exported && sightings.sought.length > 0 && (
        <>
          <IconButton
            icon="add"
            label="Add a box (or drag on the frame)"
            disabled={locked}
            onClick={() => setState({ sketch: { frame: frame.id, box: [3 * x, 3 * y, 5 * x, 5 * y] } })}
          />
          <IconButton
            icon="trash"
            label="Delete the selected box"
            disabled={locked || !box}
            onClick={() => box && deleteBox(box)}
          />
        </>
      )}
      {canLabel(snapshot) && (
        <IconButton icon="tag" label="Annotate the frame" onClick={() => annotate({ frame: frame.id })} />
      )}
      <IconButton
        icon="desktop-download"
        label="Export the frame as SVG"
        disabled={snapshot.pictures.state !== 'ready'}
        onClick={() => exportFrame(snapshot, frame, sightings)}
      />
    </>
  );
}
