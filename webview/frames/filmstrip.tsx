import { memo, useEffect, useRef, useState, type KeyboardEventHandler } from 'react';
import type { Frame } from '../../src/frame';
import type { Pictures } from '../../src/protocol';
import { FrameTags } from '../labels/tags';
import { classes } from '../names';
import { setState } from '../state/store';
import { describeFrame, Picture, timeOf } from './picture';

interface Props {
  frames: Frame[];
  shown: Frame;
  /** The ids of the frames that the selected node is about. */
  cited: number[];
  pictures: Pictures;
  onKeyDown: KeyboardEventHandler;
}

/** Thumbnails are made in runs of this many, and only near what is in view. */
const RUN = 40;

export function Filmstrip({ frames, shown, cited, pictures, onKeyDown }: Props) {
  const strip = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = strip.current;
    const option = element?.querySelector<HTMLElement>('[aria-selected=true]');
    if (!element || !option) return;
    const { offsetLeft, offsetWidth } = option;
    const isInView =
      offsetLeft >= element.scrollLeft && offsetLeft + offsetWidth <= element.scrollLeft + element.clientWidth;
    if (!isInView) element.scrollLeft = offsetLeft + (offsetWidth - element.clientWidth) / 2;
  }, [shown.id]);

  const [scrolled, setScrolled] = useState(0);
  const near = frames.filter(({ id }, at) => id === shown.id || Math.abs(Math.floor(at / RUN) + 0.5 - scrolled) < 1);
  const citedIds = new Set(cited);
  return (
    <div
      className="filmstrip"
      ref={strip}
      role="listbox"
      tabIndex={0}
      aria-label="Frames"
      aria-orientation="horizontal"
      aria-activedescendant={`frame-${shown.id}`}
      style={{ '--frames': frames.length } as object}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget: { scrollLeft, clientWidth, scrollWidth } }) =>
        setScrolled(Math.round((frames.length * (scrollLeft + clientWidth / 2)) / scrollWidth / RUN))
      }
      onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
    >
      {near.map((frame) => (
        <Thumbnail
          key={frame.id}
          frame={frame}
          of={frames.length}
          pictures={pictures}
          isShown={frame.id === shown.id}
          isCited={citedIds.has(frame.id)}
        />
      ))}
    </div>
  );
}

interface ThumbnailProps {
  frame: Frame;
  of: number;
  pictures: Pictures;
  isShown: boolean;
  isCited: boolean;
}

const Thumbnail = memo(({ frame, of, pictures, isShown, isCited }: ThumbnailProps) => (
  <div
    id={`frame-${frame.id}`}
    role="option"
    className={classes(isCited && 'cited')}
    style={{ gridColumn: frame.id }}
    aria-selected={isShown}
    aria-posinset={frame.id}
    aria-setsize={of}
    title={describeFrame(frame)}
    onClick={() => setState({ frame: frame.id })}
  >
    <Picture digest={frame.digest} pictures={pictures} />
    <b>{frame.id}</b>
    <FrameTags frame={frame.id} />
    <small>
      <span>#{frame.sourceIndex}</span>
      {timeOf(frame)}
    </small>
  </div>
));
