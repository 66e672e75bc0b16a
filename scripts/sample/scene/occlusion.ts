import * as THREE from 'three';
import { meshesOf } from './shapes';
import { ROOM } from './shell';

// Soft shadows from a blurred grid of where matter is. Unlike a screen-space effect they stay put as the camera
// moves, so neighbouring frames still match, and they are cheap enough for a software renderer.

const CELL = 0.05;
const MARGIN = 0.5;
const INTERIOR = new THREE.Box3(
  new THREE.Vector3(-ROOM.width / 2, 0, -ROOM.depth / 2),
  new THREE.Vector3(ROOM.width / 2, ROOM.height, ROOM.depth / 2),
);
const BOUNDS = INTERIOR.clone().expandByScalar(MARGIN);
const EXTENT = BOUNDS.getSize(new THREE.Vector3());
const CELLS = EXTENT.clone().divideScalar(CELL).round();
const STRIDES = new THREE.Vector3(1, CELLS.x, CELLS.x * CELLS.y);

const cellAt = (point: THREE.Vector3) => point.clone().sub(BOUNDS.min).divideScalar(CELL).floor().dot(STRIDES);

/** Visits the middles of equal parts of a box, each no longer than `step`. */
function sweep(box: THREE.Box3, step: number, visit: (point: THREE.Vector3, volume: number) => void) {
  const size = box.getSize(new THREE.Vector3());
  const counts = size.clone().divideScalar(step).ceil().clampScalar(1, Infinity);
  const part = size.divide(counts);
  const point = new THREE.Vector3();
  for (let x = 0.5; x < counts.x; x++) {
    for (let y = 0.5; y < counts.y; y++) {
      for (let z = 0.5; z < counts.z; z++) {
        visit(point.set(x, y, z).multiply(part).add(box.min), part.x * part.y * part.z);
      }
    }
  }
}

/** How full each cell is, taking each part of the furniture as its bounding box and all outside the room as solid. */
function density(furniture: THREE.Object3D) {
  const grid = new Float32Array(CELLS.x * CELLS.y * CELLS.z).fill(1);
  sweep(INTERIOR, CELL, (point) => (grid[cellAt(point)] = 0));
  for (const { geometry, matrixWorld } of meshesOf(furniture)) {
    geometry.computeBoundingBox();
    sweep(geometry.boundingBox ?? new THREE.Box3(), CELL / 2, (point, volume) => {
      const cell = cellAt(point.applyMatrix4(matrixWorld));
      grid[cell] = Math.min(1, (grid[cell] ?? 0) + volume / CELL ** 3);
    });
  }
  return grid;
}

function blurredTexture(grid: Float32Array, radius: number) {
  const along = (values: Float32Array, stride: number) =>
    values.map((_, cell) => {
      let sum = 0;
      for (let i = -radius; i <= radius; i++) sum += (values[cell + i * stride] ?? 1) * (radius + 1 - Math.abs(i));
      return sum / (radius + 1) ** 2;
    });
  const bytes = new Uint8Array(
    STRIDES.toArray()
      .reduce(along, grid)
      .map((value) => 255 * value),
  );
  const texture = new THREE.Data3DTexture(bytes, CELLS.x, CELLS.y, CELLS.z);
  texture.format = THREE.RedFormat;
  texture.minFilter = texture.magFilter = THREE.LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

const DECLARATIONS = `
  uniform highp sampler3D nearMatter, farMatter;
  uniform vec3 gridOrigin, gridExtent;
`;

const DARKEN = `
  vec3 inGrid = cameraPosition - vViewPosition * mat3(viewMatrix) - gridOrigin;
  vec3 outward = normal * mat3(viewMatrix);
  float crowding = 0.7 * texture(nearMatter, (inGrid + 0.09 * outward) / gridExtent).r
    + 1.4 * texture(farMatter, (inGrid + 0.3 * outward) / gridExtent).r;
  reflectedLight.indirectDiffuse *= exp(-1.3 * crowding);
  reflectedLight.directDiffuse *= exp(-0.8 * crowding);`;

/** Darkens the scene's surfaces where `furniture` or a wall is close to them. */
export function addAmbientOcclusion(scene: THREE.Scene, furniture: THREE.Object3D) {
  const grid = density(furniture);
  const uniforms = {
    nearMatter: { value: blurredTexture(grid, 2) },
    farMatter: { value: blurredTexture(grid, 8) },
    gridOrigin: { value: BOUNDS.min },
    gridExtent: { value: EXTENT },
  };
  for (const { material } of meshesOf(scene)) {
    if (!(material instanceof THREE.MeshPhongMaterial)) continue;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, uniforms);
      shader.fragmentShader = DECLARATIONS + shader.fragmentShader.replace('#include <aomap_fragment>', DARKEN);
    };
  }
}
