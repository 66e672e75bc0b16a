import type { Frame } from '../../src/frame';
import type { Snapshot } from '../../src/protocol';
import type { Sightings } from '../frames/use-sightings';
import { measurer } from '../graph/text';
import { host } from '../host';
import { attempt } from '../state/actions';
import { getState } from '../state/store';
import { frameSvg } from './frame-svg';
import { graphSvg } from './graph-svg';
import { FONT } from './svg';

const stemOf = ({ file }: Snapshot) => file.replace(/^.*[\\/]|\.retac$/g, '');

/** The branch as it is in the file, folded as it is on screen. */
export function exportGraph() {
  const { snapshot, folded, unfolded } = getState();
  if (!snapshot) return;
  const text = graphSvg(snapshot.view, {
    checkedStages: snapshot.checkedStages,
    folded,
    unfolded,
    measure: measurer(FONT),
  });
  void attempt('header', host.save({ name: `${stemOf(snapshot)}-graph.svg`, text }));
}

export function exportFrame(snapshot: Snapshot, frame: Frame, sightings: Sightings) {
  async function save() {
    const picture = await host.picture({ digest: frame.digest });
    const text = frameSvg(frame, picture, sightings, measurer(FONT));
    await host.save({ name: `${stemOf(snapshot)}-frame-${frame.id}.svg`, text });
  }
  void attempt('header', save());
}
