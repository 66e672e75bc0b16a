import type { Frame } from '../../src/frame';
import type { Box } from '../../src/operations/detection/record';
import { element } from '../../src/svg';
import { labelOf } from '../frames/sightings';
import type { Sightings } from '../frames/use-sightings';
import type { Measure } from '../graph/text';
import { svgOf, text } from './svg';

/** A frame with its boxes or its marks, in the frame's own pixels. `picture` is a data address. */
export function frameSvg(
  frame: Frame,
  picture: string,
  shown: Pick<Sightings, 'inFrame' | 'marks' | 'colourOf'>,
  measure: Measure,
) {
  const { width, height } = frame;
  // Readable when the frame is one column of a page wide.
  const scale = Math.max(width, height) / 400;
  const labelled = ([x0, y0, x1, y1]: Box, words: string, colour = '#fff', isDashed = false) => {
    const [long, tall] = [(measure(words) + 8) * scale, 16 * scale];
    const [x, y] = [Math.max(0, Math.min(x0 - scale, width - long)), y0 < tall ? y0 : y0 - tall];
    const outline = { x: x0, y: y0, width: x1 - x0, height: y1 - y0, fill: 'none', stroke: colour };
    return [
      element('rect', { ...outline, 'stroke-width': 2 * scale, 'stroke-dasharray': isDashed ? 4 * scale : undefined }),
      element('rect', { x, y, width: long, height: tall, fill: colour }),
      text(words, { x: x + 4 * scale, y: y + 12 * scale, 'font-size': 12 * scale }),
    ] as const;
  };
  const { inFrame, marks, colourOf } = shown;
  // Marks lie on the boxes that they number, and take their place.
  const drawn =
    marks.length > 0
      ? marks.map((mark) => labelled(mark.box, labelOf(mark), mark.chosen ? '#5fe87a' : '#fff', !mark.chosen))
      : inFrame.map(({ box, object, score }) => labelled(box, `${object} ${score.toFixed(2)}`, colourOf(object)));
  return svgOf(frame, `Frame ${frame.id}`, [
    element('image', { width, height, 'xlink:href': picture }),
    ...drawn.map(([outline]) => outline),
    ...drawn.flatMap(([, ...label]) => label),
  ]);
}
