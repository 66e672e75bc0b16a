import { memo, type MouseEvent } from 'react';
import type { NodeView } from '../../src/runs/view';
import { classes } from '../names';
import { setState } from '../state/store';
import type { Lane } from './sightings';

interface Props {
  lanes: Lane[];
  /** How many there are. They are numbered from 1. */
  frames: number;
  shown: number;
  selected: NodeView | undefined;
  colourOf: (object: string) => string | undefined;
}

/** For each object: the frames with a box of it, as bars, and the frames that evidence cites, as diamonds. */
export function Lanes({ lanes, frames, shown, selected, colourOf }: Props) {
  if (lanes.length === 0) return null;
  const labelEvery = Math.ceil(frames / 8);
  const labelled = Array.from({ length: Math.floor(frames / labelEvery) }, (_, index) => (index + 1) * labelEvery);
  function pick({ currentTarget, clientX }: MouseEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    setState({ frame: Math.min(Math.max(Math.ceil((frames * (clientX - left)) / width), 1), frames) });
  }
  return (
    <div className="lanes" style={{ '--frames': frames } as object}>
      {lanes.map((lane) => (
        <div key={lane.object} className="lane" style={{ '--colour': colourOf(lane.object) } as object}>
          <span className={classes(selected?.objects?.includes(lane.object) && 'about')} title={lane.object}>
            {lane.object}
          </span>
          <div
            role="img"
            aria-label={`Boxes in ${listOf(lane.scores)}; evidence cites ${listOf(lane.cited)}`}
            onClick={pick}
          >
            <Cells lane={lane} />
            <span className="shown" style={{ '--at': shown } as object} />
          </div>
        </div>
      ))}
      <div className="lane ruler" aria-hidden>
        <span>▮ box ◆ cited</span>
        <div>
          {[...new Set([1, ...labelled])].map((id) => (
            <span key={id} style={{ '--at': id } as object}>
              {id}
            </span>
          ))}
        </div>
      </div>
    </div>
  );
}

/** Only the frames that have something: thousands of empty ones would slow every click. */
const Cells = memo(({ lane: { scores, cited } }: { lane: Lane }) =>
  [...new Set([...scores.keys(), ...cited.keys()])].map((id) => {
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
          'cell',
          evidence.length > 0 && (evidence.every(({ replaced }) => replaced) ? 'cited once' : 'cited'),
        )}
        style={{ '--at': id, '--score': score ?? 0 } as object}
        title={facts.filter(Boolean).join('\n')}
      />
    );
  }),
);

const listOf = (frames: Map<number, unknown>) =>
  frames.size === 0 ? 'no frame' : `frames ${[...frames.keys()].sort((a, b) => a - b).join(', ')}`;
