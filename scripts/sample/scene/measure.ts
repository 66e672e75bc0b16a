import * as THREE from 'three';
import type { Piece } from './layout';
import { meshesOf, placed } from './shapes';

/** The tightest box that is upright and turned with the piece. */
export function orientedBox({ model }: Piece) {
  const local = new THREE.Box3().setFromObject(placed(model.clone(), [0, 0, 0]), true);
  return {
    center: model.localToWorld(local.getCenter(new THREE.Vector3())).toArray(),
    size: local.getSize(new THREE.Vector3()).toArray(),
    yaw: model.rotation.y,
  };
}

/** Paints depth in millimetres into red (high byte) and green (low byte), and an object's id into blue. */
const surfaceMaterial = (id: number) =>
  new THREE.ShaderMaterial({
    side: THREE.DoubleSide,
    uniforms: { objectId: { value: id } },
    vertexShader: `
      varying float depth;
      void main() {
        vec4 inCamera = modelViewMatrix * vec4(position, 1.0);
        depth = -inCamera.z;
        gl_Position = projectionMatrix * inCamera;
      }`,
    fragmentShader: `
      uniform float objectId;
      varying float depth;
      void main() {
        int millimetres = int(round(1000.0 * depth));
        gl_FragColor = vec4(millimetres >> 8, millimetres & 255, objectId, 255) / 255.0;
      }`,
  });

/** A copy of the room that renders as depth and ids. */
export function surfaceScene(background: THREE.Object3D, objects: { id: number; model: THREE.Object3D }[]) {
  const scene = new THREE.Scene();
  for (const { id, model } of [{ id: 0, model: background }, ...objects]) {
    const copy = model.clone();
    const material = surfaceMaterial(id);
    for (const part of meshesOf(copy)) part.material = material;
    scene.add(copy);
  }
  return scene;
}
