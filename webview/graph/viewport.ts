import type { Viewport } from '@xyflow/react';
import type { Size } from '../use-size';
import type { Rectangle } from './layout';

export const ZOOM = { least: 0.15, readable: 0.8, most: 2.5 };

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/** As wide as the pane, unless that would make the text too small to read. */
export const byWidth = (graph: Size, pane: Size): Viewport => ({
  x: 0,
  y: 0,
  zoom: clamp(pane.width / graph.width, ZOOM.readable, 1),
});

export function whole(graph: Size, pane: Size): Viewport {
  const zoom = clamp(Math.min(pane.width / graph.width, pane.height / graph.height), ZOOM.least, 1);
  return { x: Math.max(0, (pane.width - graph.width * zoom) / 2), y: 0, zoom };
}

export function zoomed({ x, y, zoom }: Viewport, factor: number, pane: Size): Viewport {
  const next = clamp(zoom * factor, ZOOM.least, ZOOM.most);
  const about = (offset: number, middle: number) => middle - ((middle - offset) * next) / zoom;
  return { x: about(x, pane.width / 2), y: about(y, pane.height / 2), zoom: next };
}

/** Moved just enough to show `target`, or undefined if it is in view. */
export function revealing({ x, y, zoom }: Viewport, target: Rectangle, pane: Size): Viewport | undefined {
  const slide = (offset: number, start: number, length: number, room: number) => {
    const [near, far] = [-start * zoom, room - (start + length) * zoom];
    return offset >= near && offset <= far ? offset : clamp(offset, near + 24, far - 24);
  };
  const next = { x: slide(x, target.x, target.width, pane.width), y: slide(y, target.y, target.height, pane.height) };
  return next.x === x && next.y === y ? undefined : { ...next, zoom };
}
