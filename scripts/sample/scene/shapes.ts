import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';

// Lengths are in metres. A piece of furniture stands on y = 0 and faces +z.
export type Triple = [x: number, y: number, z: number];
export type Pair = [number, number];

export const SIDES = [-1, 1];
export const CORNERS = SIDES.flatMap((x) => SIDES.map((z) => ({ x, z })));

export function mesh(material: THREE.Material, geometry: THREE.BufferGeometry, at: Triple = [0, 0, 0]) {
  const part = new THREE.Mesh(geometry, material);
  part.position.set(...at);
  part.castShadow = part.receiveShadow = true;
  return part;
}

export const group = (...parts: (THREE.Object3D | THREE.Object3D[])[]) => new THREE.Group().add(...parts.flat());

export const box = (material: THREE.Material, size: Triple, at: Triple, radius = 0) =>
  mesh(material, radius ? new RoundedBoxGeometry(...size, 3, radius) : new THREE.BoxGeometry(...size), at);

export const panel = (material: THREE.Material, size: Pair, at: Triple) =>
  mesh(material, new THREE.PlaneGeometry(...size), at);

export const cylinder = (material: THREE.Material, radius: number, height: number, at: Triple) =>
  mesh(material, new THREE.CylinderGeometry(radius, radius, height, 40), at);

/** A round bar between two points, which may taper. */
export function rod(material: THREE.Material, from: Triple, to: Triple, radius: number, endRadius = radius) {
  const span = new THREE.Vector3(...to).sub(new THREE.Vector3(...from));
  const geometry = new THREE.CylinderGeometry(endRadius, radius, span.length(), 10).translate(0, span.length() / 2, 0);
  const part = mesh(material, geometry, from);
  part.quaternion.setFromUnitVectors(THREE.Object3D.DEFAULT_UP, span.normalize());
  return part;
}

/** A smooth solid of revolution through [radius, height] points. */
export function lathe(material: THREE.Material, profile: Pair[], at?: Triple) {
  const outline = new THREE.SplineCurve(profile.map((point) => new THREE.Vector2(...point)));
  return mesh(material, new THREE.LatheGeometry(outline.getPoints(24), 24), at);
}

/** A square pillow that is plump in the middle and pinched at its seams. */
export function pillow(material: THREE.Material, side: number, at: Triple) {
  const geometry = new THREE.BoxGeometry(2, 2, 2, 12, 12, 1);
  const points = geometry.getAttribute('position');
  for (let i = 0; i < points.count; i++) {
    const { x, y, z } = new THREE.Vector3().fromBufferAttribute(points, i);
    const plumpness = Math.sqrt((1 - x * x) * (1 - y * y));
    points.setXYZ(i, x * (0.92 + 0.08 * y * y), y * (0.92 + 0.08 * x * x), z * (0.02 + 0.38 * plumpness));
  }
  geometry.scale(side / 2, side / 2, side / 2).computeVertexNormals();
  return mesh(material, geometry, at);
}

/** Rolls about z, then tips about x, then turns about y. */
export function turned<T extends THREE.Object3D>(part: T, x: number, y = 0, z = 0) {
  part.rotation.set(x, y, z, 'YXZ');
  return part;
}

export function placed<T extends THREE.Object3D>(part: T, at: Triple, yaw = 0) {
  part.position.set(...at);
  return turned(part, 0, yaw);
}

export const isMesh = (object: THREE.Object3D): object is THREE.Mesh => object instanceof THREE.Mesh;

export function meshesOf(root: THREE.Object3D) {
  const found: THREE.Mesh[] = [];
  root.traverse((object) => isMesh(object) && found.push(object));
  return found;
}
