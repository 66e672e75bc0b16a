import type { Frame } from '../../src/frame';
import { areaOf, paintOf, type Marking } from '../../src/marking';
import type { Pictures } from '../../src/protocol';
import { Picture } from '../frames/picture';

/** A frame as the model was shown it, with its numbered boxes or cut to its crop. */
export function Marked({ frame, marking, pictures }: { frame: Frame; marking: Marking; pictures: Pictures }) {
  const whole = { width: frame.width, height: frame.height };
  const { x, y, width, height } = areaOf(marking.crop ?? [0, 0, whole.width, whole.height], frame);
  return (
    <svg className="picture" viewBox={`0 0 ${width} ${height}`} shapeRendering="crispEdges" aria-hidden>
      <svg width={width} height={height} viewBox={`${x} ${y} ${width} ${height}`}>
        <foreignObject {...whole}>
          <Picture digest={frame.digest} pictures={pictures} />
        </foreignObject>
        {paintOf(marking, frame).map(({ colour, ...area }, index) => (
          <rect key={index} {...area} fill={`rgb(${colour.join()})`} />
        ))}
      </svg>
    </svg>
  );
}
