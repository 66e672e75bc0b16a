import { useEffect, useRef, type KeyboardEventHandler } from 'react';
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

  return (
    <div
      className="filmstrip"
      ref={strip}
      role="listbox"
      tabIndex={0}
      aria-label="Frames"
      aria-orientation="horizontal"
      aria-activedescendant={`frame-${shown.id}`}
      onKeyDown={onKeyDown}
      onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
    >
      {frames.map((frame) => (
        <div
          key={frame.id}
          id={`frame-${frame.id}`}
          role="option"
          className={classes(cited.includes(frame.id) && 'cited')}
          aria-selected={frame.id === shown.id}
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
      ))}
    </div>
  );
}
