import { DirectionalLight, HemisphereLight, PointLight } from 'three';
import { group, placed } from './shapes';

function sunThroughTheWestWindow() {
  const sun = placed(new DirectionalLight('#ffe7c2', 4.5), [-7, 4.6, 1.7]);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.normalBias = 0.02;
  sun.shadow.radius = 2;
  return sun;
}

export const lights = () =>
  group(
    new HemisphereLight('#f4f7ff', '#d3c4b2', 2.6),
    sunThroughTheWestWindow(),
    placed(new PointLight('#fff6ea', 6), [-1.6, 2.3, 0]),
    placed(new PointLight('#fff6ea', 6), [1.7, 2.3, 0.1]),
  );
