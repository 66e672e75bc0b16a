// From a scene and what is selected to all that the overlay draws.
import { cameraCenter } from '../../../src/geometry/cameras';
import { idOf } from '../../../src/graph/history';
import { classes } from '../../names';
import { framesOf, STRENGTH, type Drawn, type Scene } from '../scenes';
import { camera, outlinesOf } from './outlines';
import type { Overlaid } from './overlay';
import type { Setting } from './setting';

export interface Dressing {
  scene: Scene;
  /** The frame in the viewer. */
  frame: number | undefined;
  colourOf: (object: string) => string | undefined;
}

/** What was measured is what there is to read, so its label comes before a thing's. */
const RANK = { line: 0.8, angle: 0.8, box: 0.6, axes: 0.4, point: 0.2, camera: 0 };

export function dressed({ scene, frame, colourOf }: Dressing, setting: Setting, pick: (drawn: Drawn) => void) {
  const { span, axes } = setting;
  const witnesses = new Set(
    scene.shapes.flatMap(({ shape, emphasis }) =>
      emphasis === 'own' && shape.kind !== 'camera' ? framesOf(shape) : [],
    ),
  );
  const cameras = scene.shapes
    .flatMap(({ shape }) => (shape.kind === 'camera' ? [shape] : []))
    .sort((a, b) => a.frame - b.frame);
  const walk = cameras.map(({ extrinsics }) => cameraCenter(extrinsics));
  const path: Overlaid = { look: 'walk', lines: [walk], title: "The camera's path", rank: -2, pick: () => undefined };

  const shapes = scene.shapes.flatMap((drawn): Overlaid[] => {
    const { shape, node, emphasis } = drawn;
    const onPick = () => pick(drawn);
    if (shape.kind === 'camera') {
      const [title, isShown] = [`Frame ${shape.frame}`, shape.frame === frame];
      const look = classes('camera', isShown && 'shown', witnesses.has(shape.frame) && 'witness');
      const label = isShown ? { text: title, at: cameraCenter(shape.extrinsics) } : undefined;
      return [
        { ...camera(shape, span / (isShown ? 22 : 80)), look, label, title, rank: isShown ? 1 : -1, pick: onPick },
      ];
    }
    const object = (shape.kind === 'box' ? shape.object : undefined) ?? shape.label;
    // An object has a box for each frame that saw it. Together they would bury it, so all but the shown frame's are dots.
    const isSighting = shape.kind === 'box' && shape.label === undefined && shape.frames?.length === 1;
    const isDot = isSighting && shape.frames?.[0] !== frame;
    return outlinesOf(isDot ? { kind: 'point', at: shape.center } : shape, span, axes[1]).map((outline) => ({
      ...outline,
      look: classes(outline.look, emphasis, isSighting && 'sighting'),
      colour: object && !outline.look.startsWith('axis') ? colourOf(object) : undefined,
      title: [isSighting ? `${object ?? 'Seen'} in frame ${framesOf(shape).join()}` : shape.label, idOf(node)]
        .filter(Boolean)
        .join(', from '),
      rank: STRENGTH[emphasis] + (isSighting ? 0 : RANK[shape.kind]),
      pick: onPick,
    }));
  });
  return [path, ...shapes];
}
