// The 3D view's camera, and its two layers. Nothing is drawn unless something has changed.
import { Box3, MathUtils, Matrix4, PerspectiveCamera, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { DrawnPoints } from '../../../src/geometry/drawn-points';
import type { Drawn } from '../scenes';
import { CloudLayer } from './cloud';
import { dressed, type Dressing } from './dressing';
import { Overlay } from './overlay';
import { gridStepOf, settingOf, type Setting } from './setting';

/** Told of a click on a shape or its label. */
export type StageListener = (drawn: Drawn) => void;

/** In degrees. So narrow a lens, from far above, gives a plan with next to no perspective. */
const VIEWS = { whole: { fov: 30, tilt: 56, turn: 16 }, above: { fov: 3, tilt: 0.01, turn: 0 } };
export type View = keyof typeof VIEWS;

/** The share of the pane that a fitted scene takes. The rest is for labels. */
const FILL = 0.96;
const TURN = MathUtils.degToRad(10);
const SLIDE = 40;
const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export class Stage {
  readonly element = Object.assign(document.createElement('div'), { className: 'stage' });
  private readonly camera = new PerspectiveCamera();
  private readonly controls: OrbitControls;
  private readonly overlay = new Overlay();
  private readonly cloud: CloudLayer | undefined;
  private readonly toStage = new Matrix4();
  private shown: { key: string; points: DrawnPoints | undefined; setting: Setting } | undefined;
  /** Until the user moves the camera, it keeps this view of whatever is shown. */
  private view: View | undefined = 'whole';
  private isCloudStale = true;
  private isDue = false;

  constructor(private readonly listener: StageListener) {
    const surface = this.element.appendChild(document.createElement('div'));
    const canvas = document.createElement('canvas');
    surface.append(canvas, this.overlay.shapes);
    this.element.append(this.overlay.labels);
    try {
      this.cloud = new CloudLayer(canvas);
    } catch {
      // The panel says so, and the shapes are drawn all the same.
    }
    this.controls = Object.assign(new OrbitControls(this.camera, surface), { zoomToCursor: true });
    this.controls.addEventListener('change', () => {
      this.view = undefined;
      this.redraw();
    });
    canvas.addEventListener('webglcontextrestored', () => this.redraw());
    new ResizeObserver(() => this.look(this.view)).observe(this.element);

    // The controls capture the pointer, so a click would not say what was pressed.
    let pressed: PointerEvent | undefined;
    surface.addEventListener('pointerdown', (event) => (pressed = event));
    surface.addEventListener('pointerup', ({ x, y }) => {
      if (pressed?.button === 0 && Math.hypot(x - pressed.x, y - pressed.y) < 4) this.overlay.pick(pressed.target);
    });
  }

  get hasWebGl() {
    return this.cloud !== undefined;
  }

  /** Gives the side of the grid's squares, in the scene's units. */
  show(dressing: Dressing, points: DrawnPoints | undefined) {
    const { coordinate_frame, gravity, shapes } = dressing.scene;
    // Points give a scene its size. Without them it is as large as its shapes, which may still be coming.
    const key = JSON.stringify([coordinate_frame, gravity, points ? 0 : shapes.length]);
    if (this.shown?.key !== key || this.shown.points !== points) {
      const setting = settingOf(dressing.scene, points);
      const [x, y, z] = setting.axes;
      this.toStage.makeBasis(new Vector3(...x), new Vector3(...y), new Vector3(...z)).transpose();
      this.shown = { key, points, setting };
      this.cloud?.show(points, setting, this.toStage);
      this.look(this.view ?? 'whole');
    }
    this.overlay.show(dressed(dressing, this.shown.setting, this.listener));
    this.draw();
    return gridStepOf(this.shown.setting);
  }

  look(view: View | undefined) {
    const { camera, controls, shown, element } = this;
    this.view = view;
    this.redraw();
    if (!shown || !view || element.clientHeight === 0) return;
    const { fov, tilt, turn } = VIEWS[view];
    const { sample, span } = shown.setting;
    const back = new Vector3().setFromSphericalCoords(1, MathUtils.degToRad(tilt), MathUtils.degToRad(turn));
    const fromEye = new Matrix4().lookAt(back, new Vector3(), camera.up);
    const toEye = fromEye.clone().transpose();
    const points = sample.map((point) => new Vector3(...point).applyMatrix4(toEye));
    const middle = new Box3().setFromPoints(points).getCenter(new Vector3());
    const slope = FILL * Math.tan(MathUtils.degToRad(fov / 2));
    const aspect = element.clientWidth / element.clientHeight;
    // As near as leaves it all in view.
    const distance = points
      .map((point) => point.sub(middle))
      .reduce((most, { x, y, z }) => Math.max(most, z + Math.max(Math.abs(x) / aspect, Math.abs(y)) / slope), span / 2);
    camera.fov = fov;
    camera.position.copy(controls.target.copy(middle).applyMatrix4(fromEye)).addScaledVector(back, distance);
    controls.update();
    this.view = view;
  }

  /** Whether the key moved the camera. */
  press({ key, shiftKey }: Pick<KeyboardEvent, 'key' | 'shiftKey'>) {
    const [across, down] = ARROWS[key] ?? [];
    const { controls } = this;
    if (across !== undefined && down !== undefined) {
      if (shiftKey) controls.pan(across * SLIDE, down * SLIDE);
      else if (across) controls.rotateLeft(across * TURN);
      else controls.rotateUp(down * TURN);
    } else if (key === '+' || key === '=') controls.dollyIn(0.8);
    else if (key === '-') controls.dollyOut(0.8);
    else return false;
    return true;
  }

  private redraw() {
    this.isCloudStale = true;
    if (!this.isDue) requestAnimationFrame(() => ((this.isDue = false), this.draw()));
    this.isDue = true;
  }

  private draw() {
    const { camera, shown } = this;
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!shown || height === 0) return;
    const distance = this.controls.getDistance();
    Object.assign(camera, { aspect: width / height, near: distance / 50, far: distance + 20 * shown.setting.span });
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    if (this.isCloudStale) this.cloud?.render(camera, width, height);
    this.isCloudStale = false;
    this.overlay.place(
      camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).multiply(this.toStage),
      width,
      height,
    );
  }
}
