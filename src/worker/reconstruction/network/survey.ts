import { median } from 'simple-statistics';
import { gridOver, type Size } from '../../../geometry/depth';
import { thinned } from '../../../lists';
import { SCALING_FRAMES } from '../../../operations/reconstruction/checkpoints';
import { notesOn, type Fault, type Survey } from '../../../operations/reconstruction/source';
import type { Report } from '../../api';
import { pointsPerFrame, viewOf, type StoredFrame } from '../views';
import { mostAtOnce, predictWindow, type Network } from './depth-anything';
import { commonSize, pictureOf, uncut } from './pictures';
import { scalesAt } from './scale';
import { depthIn, joinedTo, overlaps, placed, windowsOf, type Placed } from './windows';

/** The longest stretch of frames whose windows could be joined. */
async function placeFrames(network: Network, frames: StoredFrame[], size: Size, report: Report) {
  const windows = windowsOf(frames, mostAtOnce(size));
  const stretches: Placed[][] = [];
  let last: Placed[] = [];
  for (const [done, members] of windows.entries()) {
    report({ message: 'Placing cameras', done, total: windows.length });
    const predictions = await predictWindow(network, await Promise.all(members.map((frame) => pictureOf(frame, size))));
    const window = members.flatMap((frame, i) =>
      predictions[i] ? placed(frame, predictions[i], pointsPerFrame(frames.length)) : [],
    );
    const joined = joinedTo(last, window);
    if (joined) stretches.at(-1)?.push(...joined.filter(({ frame }) => !last.some((old) => old.frame === frame)));
    else stretches.push([...window]);
    last = joined ?? window;
  }
  return stretches
    .reduce((longest, stretch) => (stretch.length > longest.length ? stretch : longest))
    .sort((a, b) => a.frame.id - b.frame.id);
}

/** Metres per unit, by each of a few frames. */
function scalesOf(network: Network, stretch: Placed[], size: Size, report: Report) {
  const soundings = thinned(stretch, SCALING_FRAMES).map((one) => ({
    frame: one.frame,
    size,
    depths: gridOver(size).flatMap(([x, y], i) => (one.marks[i] ? { x, y, depth: depthIn(one, one.marks[i]) } : [])),
  }));
  return scalesAt(network, soundings, report);
}

export async function surveyWith(
  cameras: Network,
  scaling: Network,
  frames: StoredFrame[],
  report: Report,
): Promise<Survey> {
  const size = commonSize(frames);
  const stretch = await placeFrames(cameras, frames, size, report);
  const scales = await scalesOf(scaling, stretch, size, report);
  const places = new Map(stretch.map(({ frame }, index) => [frame, index]));
  const faults = frames.flatMap((frame): Fault[] => {
    const index = places.get(frame) ?? -1;
    const one = stretch[index];
    const says = (fault: string) => [{ frame: frame.id, fault }];
    if (!one) return says('Not placed, since there is too little overlap with the rest');
    if (one.shot.positions.length === 0) return says('The network gave no depth, so no points');
    // The network places every picture, also one that has nothing in common with the others.
    const earlier = stretch.slice(Math.max(index - mostAtOnce(size), 0), index);
    const isLinked = index === 0 || earlier.some((other) => overlaps(one, other) || overlaps(other, one));
    return isLinked ? [] : says('Placed by guesswork, since there is too little overlap with the frames before');
  });

  const views = [];
  for (const { frame, shot } of stretch) views.push(await viewOf(frame, uncut(shot, frame)));
  const apart = Math.round(100 * (Math.max(...scales) / Math.min(...scales) - 1));
  const estimated = `Metres are estimated, not measured${scales.length > 1 ? `: ${scales.length} frames' estimates are up to ${apart}% apart` : ''}.`;
  return {
    views,
    dense: true,
    metresPerUnit: scales.length > 0 ? median(scales) : null,
    notes: [...notesOn(faults), ...(scales.length > 0 ? [estimated] : [])],
  };
}
