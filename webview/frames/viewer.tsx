import { useEffect, useRef } from 'react';
import type { Frame } from '../../src/frame';
import type { FrameBox, Pictures } from '../../src/protocol';
import { Icon } from '../controls';
import { classes } from '../names';
import { selectBox } from '../state/actions';
import { useStore } from '../state/store';
import { describeFrame, Picture } from './picture';

interface Props {
  frame: Frame;
  boxes: FrameBox[];
  pictures: Pictures;
  zoom: number;
  colourOf: (object: string) => string;
}

const areaOf = ({ box: [x0, y0, x1, y1] }: FrameBox) => (x1 - x0) * (y1 - y0);

/** One frame, large, with its boxes. */
export function Viewer({ frame, boxes, pictures, zoom, colourOf }: Props) {
  const { width, height } = frame;
  const chosen = useStore((state) => state.box);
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
      tabIndex={zoom > 1 ? 0 : undefined}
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
        {/* The small ones go on top, so that each can be clicked. */}
        {boxes
          .toSorted((a, b) => areaOf(b) - areaOf(a))
          .map((detection) => {
            const { object, score, record, index, box, detector } = detection;
            const [x0, y0, x1, y1] = box;
            const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;
            const place = {
              left: percent(x0, width),
              top: percent(y0, height),
              width: percent(x1 - x0, width),
              height: percent(y1 - y0, height),
            };
            const isChosen = chosen?.record === record && chosen.index === index;
            return (
              <button
                key={`${record} ${index} ${box.join()}`}
                type="button"
                className={classes('box', isChosen && 'chosen', x0 > width / 2 && 'right', y0 < height / 10 && 'high')}
                style={{ ...place, '--colour': colourOf(object) } as object}
                title={`[${box.join(', ')}] by ${detector}`}
                onClick={() => selectBox(detection)}
              >
                <span>
                  {object} {score.toFixed(2)}
                </span>
              </button>
            );
          })}
      </div>
    </figure>
  );
}
