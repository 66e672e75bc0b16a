// The part of the view that WebGL draws: the points, and a grid on the floor.
import * as THREE from 'three';
import type { DrawnPoints } from '../../../src/geometry/drawn-points';
import { gridStepOf, type Setting } from './setting';

// A surface that is seen from behind is left out, so that a room's near walls and ceiling do not hide the room.
const vertexShader = `
  uniform float size, pixelsPerUnit, smallest;
  attribute vec3 colour;
  varying vec3 tint;
  void main() {
    vec4 eye = modelViewMatrix * vec4(position, 1.0);
    bool isBehind = dot(normalMatrix * normal, normalize(eye.xyz)) > 0.15;
    gl_Position = isBehind ? vec4(2.0, 2.0, 2.0, 1.0) : projectionMatrix * eye;
    gl_PointSize = clamp(size * pixelsPerUnit / -eye.z, smallest, 8.0 * smallest);
    tint = colour;
  }`;
const fragmentShader = `
  varying vec3 tint;
  void main() {
    if (length(gl_PointCoord - 0.5) > 0.56) discard;
    gl_FragColor = vec4(tint, 1.0);
  }`;

export class CloudLayer {
  private readonly scene = new THREE.Scene();
  private readonly uniforms = { size: { value: 0 }, pixelsPerUnit: { value: 1 }, smallest: { value: 1 } };
  private readonly points = new THREE.Points(
    new THREE.BufferGeometry(),
    new THREE.ShaderMaterial({ uniforms: this.uniforms, vertexShader, fragmentShader }),
  );
  private readonly grid = new THREE.LineSegments(
    new THREE.BufferGeometry(),
    new THREE.LineBasicMaterial({ color: 0x888888, transparent: true, opacity: 0.3 }),
  );
  private readonly renderer: THREE.WebGLRenderer;

  /** Throws without WebGL. */
  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, alpha: true });
    this.points.matrixAutoUpdate = this.points.frustumCulled = false;
    this.scene.add(this.points, this.grid);
  }

  show(points: DrawnPoints | undefined, setting: Setting, toStage: THREE.Matrix4) {
    for (const { geometry } of [this.points, this.grid]) geometry.dispose();
    this.grid.geometry = gridOf(setting);
    this.points.geometry = new THREE.BufferGeometry();
    this.points.matrix.copy(toStage);
    this.points.visible = points !== undefined;
    if (!points) return;
    this.points.geometry
      .setAttribute('position', new THREE.BufferAttribute(points.positions, 3))
      .setAttribute('colour', new THREE.BufferAttribute(points.colours, 3, true))
      .setAttribute('normal', new THREE.BufferAttribute(points.normals, 3, true));
    this.uniforms.size.value = 1.5 * points.spacing || setting.span / 300;
  }

  render(camera: THREE.PerspectiveCamera, width: number, height: number) {
    const size = new THREE.Vector2(width, height).multiplyScalar(devicePixelRatio).floor();
    if (!this.renderer.getSize(new THREE.Vector2()).equals(size)) this.renderer.setSize(size.x, size.y, false);
    this.uniforms.pixelsPerUnit.value = size.y / (2 * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2)));
    this.uniforms.smallest.value = 1.5 * devicePixelRatio;
    this.renderer.render(this.scene, camera);
  }
}

function gridOf(setting: Setting) {
  const { least, most, span } = setting;
  const step = gridStepOf(setting);
  const ticksOf = (axis: 0 | 2) => {
    const cells = Math.ceil((most[axis] - least[axis]) / step) + 1;
    return Array.from({ length: cells + 1 }, (_, index) => (least[axis] + most[axis]) / 2 + (index - cells / 2) * step);
  };
  const [xs, zs] = [ticksOf(0), ticksOf(2)];
  const at = (x = 0, z = 0) => new THREE.Vector3(x, least[1] - span / 200, z);
  return new THREE.BufferGeometry().setFromPoints([
    ...xs.flatMap((x) => [at(x, zs[0]), at(x, zs.at(-1))]),
    ...zs.flatMap((z) => [at(xs[0], z), at(xs.at(-1), z)]),
  ]);
}
