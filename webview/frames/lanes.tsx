import type { Frame } from '../../src/frame';
import type { NodeView } from '../../src/runs/view';
import { classes } from '../names';
import { setState } from '../state/store';
import type { Lane } from './sightings';

interface Props {
  lanes: Lane[];
  frames: Frame[];
  shown: Frame;
  selected: NodeView | undefined;
  colourOf: (object: string) => string | undefined;
}

/** For each object: the frames with a box of it, as bars, and the frames that evidence cites, as diamonds. */
export function Lanes({ lanes, frames, shown, selected, colourOf }: Props) {
  if (lanes.length === 0) return null;
  const labelEvery = Math.ceil(frames.length / 8);
  return (
    <div className="lanes">
      {lanes.map(({ object, scores, cited }) => (
        <div key={object} className="lane" style={{ '--colour': colourOf(object) } as object}>
          <span className={classes(selected?.objects?.includes(object) && 'about')} title={object}>
            {object}
          </span>
          <div role="img" aria-label={`Boxes in ${listOf(scores)}; evidence cites ${listOf(cited)}`}>
            {frames.map(({ id }) => {
              const [score, evidence = []] = [scores.get(id), cited.get(id)];
              const facts = [
                `Frame ${id}`,
                score !== undefined && `Best box: ${score.toFixed(2)}`,
                ...evidence.map((node) => `Cited by ${node.id}${node.replaced ? ' (replaced)' : ''}`),
              ];
              return (
                <span
                  key={id}
                  className={classes(
                    id === shown.id && 'shown',
                    evidence.length > 0 && (evidence.every(({ replaced }) => replaced) ? 'cited once' : 'cited'),
                  )}
                  style={{ '--score': score ?? 0 } as object}
                  title={facts.filter(Boolean).join('\n')}
                  onClick={() => setState({ frame: id })}
                />
              );
            })}
          </div>
        </div>
      ))}
      <div className="lane ruler" aria-hidden>
        <span>▮ box ◆ cited</span>
        <div>
          {frames.map(({ id }) => (
            <span key={id}>{(id === 1 || id % labelEvery === 0) && id}</span>
          ))}
        </div>
      </div>
    </div>
  );
}

const listOf = (frames: Map<number, unknown>) =>
  frames.size === 0 ? 'no frame' : `frames ${[...frames.keys()].sort((a, b) => a - b).join(', ')}`;
