import * as THREE from 'three';
import { black, glossy, matte, oak, twoSided, white } from './materials';
import { between, oneOf, times } from './random';
import { box, cylinder, group, lathe, mesh, panel, rod, turned, type Pair, type Triple } from './shapes';
import * as textures from './textures';

const stalk = matte('#41522a');
const foliage = () => twoSided(glossy(oneOf(['#2c5a2a', '#3b7031', '#4f8438', '#27492a'])));

function leaf(at: THREE.Vector3, heading: number) {
  const blade = new THREE.PlaneGeometry(2, 1, 2, 6).translate(0, 0.5, 0);
  const points = blade.getAttribute('position');
  for (let i = 0; i < points.count; i++) {
    const along = points.getY(i);
    const across = 0.24 * points.getX(i) * Math.sin(Math.PI * along ** 0.8);
    points.setXYZ(i, across, along, 0.3 * along ** 2 - 0.4 * Math.abs(across));
  }
  const length = between(0.14, 0.22);
  blade.scale(length, length, length).computeVertexNormals();
  return turned(mesh(foliage(), blade, at.toArray()), between(0.4, 1.6), heading + between(-1.6, 1.6));
}

function branch() {
  const [heading, reach, height] = [between(0, 2 * Math.PI), between(0.05, 0.3), between(0.65, 1.4)];
  const curve = new THREE.QuadraticBezierCurve3(
    new THREE.Vector3().setFromCylindricalCoords(0.04, heading, 0.33),
    new THREE.Vector3(0, 0.85 * height, 0),
    new THREE.Vector3().setFromCylindricalCoords(reach, heading, height),
  );
  return group(
    mesh(stalk, new THREE.TubeGeometry(curve, 8, 0.005, 4)),
    times(7, (i) => leaf(curve.getPoint(0.34 + 0.11 * i), heading)),
  );
}

export function pottedPlant() {
  const terracotta = matte('#b8653f');
  return group(
    mesh(terracotta, new THREE.CylinderGeometry(0.2, 0.14, 0.34, 32), [0, 0.17, 0]),
    cylinder(terracotta, 0.215, 0.05, [0, 0.335, 0]),
    cylinder(matte('#2b1d14'), 0.19, 0.01, [0, 0.358, 0]),
    times(22, branch),
  );
}

const VASE_PROFILE: Pair[] = [
  [0.045, 0],
  [0.085, 0.1],
  [0.038, 0.22],
  [0.05, 0.27],
];

export const vase = () => group(lathe(twoSided(glossy('#2c569c')), VASE_PROFILE));

export const tulips = () =>
  group(
    times(9, () => {
      const tip: Triple = [between(-0.11, 0.11), between(0.4, 0.52), between(-0.11, 0.11)];
      const petals = matte(oneOf(['#e0513c', '#f0b93c']));
      const bloom = new THREE.SphereGeometry(0.023, 10, 8).scale(1, 1.45, 1);
      return group(rod(stalk, [0, 0.2, 0], tip, 0.004), mesh(petals, bloom, tip));
    }),
  );

export const plate = () => group(mesh(white, new THREE.CylinderGeometry(0.125, 0.08, 0.02, 32), [0, 0.01, 0]));

export const clock = () =>
  group(
    turned(cylinder(black, 0.22, 0.04, [0, 0, 0.02]), Math.PI / 2),
    mesh(matte(textures.clockFace()), new THREE.CircleGeometry(0.197, 48), [0, 0, 0.042]),
  );

export const framedPrint = (...colours: string[]) =>
  group(
    box(oak, [0.58, 0.72, 0.03], [0, 0, 0.015]),
    panel(matte('#f7f4ec'), [0.54, 0.68], [0, 0, 0.031]),
    panel(matte(textures.abstractPrint(colours)), [0.42, 0.54], [0, 0, 0.033]),
  );

export const rug = () => group(box(matte(textures.rug()), [2.5, 0.012, 1.7], [0, 0.006, 0]));
