import { useEffect, useRef } from 'react';
import type { Frame } from '../../src/frame';
import type { Pictures } from '../../src/protocol';
import { Icon } from '../controls';
import { classes } from '../names';
import { useStore } from '../state/store';
import { Boxes } from './boxes';
import { Naming } from './naming';
import { describeFrame, Picture } from './picture';
import type { Sightings } from './use-sightings';

interface Props {
  frame: Frame;
  sightings: Sightings;
  pictures: Pictures;
  zoom: number;
}

/** One frame, large, with its boxes. */
export function Viewer({ frame, sightings, pictures, zoom }: Props) {
  const { width, height } = frame;
  const sketch = useStore((state) => state.sketch);
  const viewer = useRef<HTMLElement>(null);

  // Zooming closes in on a box, which is what there is to look at.
  useEffect(() => {
    const element = viewer.current;
    const target = ['.box.chosen', '.box', '.picture']
      .map((one) => element?.querySelector<HTMLElement>(one))
      .find(Boolean);
    if (!element || !target) return;
    element.scrollTo(
      target.offsetLeft + (target.offsetWidth - element.clientWidth) / 2,
      target.offsetTop + (target.offsetHeight - element.clientHeight) / 2,
    );
  }, [zoom]);

  return (
    <figure
      className={classes('viewer', zoom > 1 && 'zoomed')}
      ref={viewer}
      tabIndex={zoom > 1 ? 0 : -1}
      aria-label={describeFrame(frame)}
      style={{ '--aspect': width / height, '--zoom': zoom } as object}
    >
      <div className="canvas">
        <Picture digest={frame.digest} pictures={pictures} />
        {pictures.state !== 'ready' && (
          <p className="absent">
            <Icon name={pictures.state === 'loading' ? 'loading' : 'eye-closed'} />
            {pictures.state === 'loading' ? 'Rebuilding the frames' : 'No picture'}
          </p>
        )}
        <Boxes frame={frame} sightings={sightings} />
      </div>
      {sketch?.frame === frame.id && <Naming sketch={sketch} sightings={sightings} />}
    </figure>
  );
}
