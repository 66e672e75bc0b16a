import { CatmullRomCurve3, Euler, MathUtils, Matrix4, Vector3 } from 'three';

/** A pinhole camera in OpenCV's convention: pixel centres are at whole numbers. */
export const CAMERA = { width: 640, height: 480, fx: 500, fy: 500, cx: 319.5, cy: 239.5 };
export const FRAME_RATE = 24;
export const FRAME_COUNT = 15 * FRAME_RATE;

const SAMPLE_COUNT = 32;
/** The frames that a run samples from the video. */
export const SAMPLED_FRAMES = Array.from({ length: SAMPLE_COUNT }, (_, i) =>
  Math.floor((i * (FRAME_COUNT - 1)) / (SAMPLE_COUNT - 1)),
);

const EYE_HEIGHT = 1.45;
const STEPS_PER_SECOND = 1.3;

/** Evenly spaced in time. In degrees, heading is clockwise from north (-z) and pitch is up from level. */
const WAYPOINTS = [
  { x: -1.35, z: 1.15, heading: -24, pitch: -11 },
  { x: -1.3, z: 0.75, heading: 4, pitch: -11 },
  { x: -0.85, z: 0.6, heading: 37, pitch: -10 },
  { x: -0.4, z: 0.15, heading: 68, pitch: -12 },
  { x: 0, z: -0.45, heading: 105, pitch: -12 },
  { x: 0.45, z: -0.85, heading: 147, pitch: -11 },
  { x: 0.1, z: -0.85, heading: 183, pitch: -10 },
  { x: -0.55, z: -0.15, heading: 216, pitch: -11 },
];

const route = new CatmullRomCurve3(WAYPOINTS.map(({ x, z }) => new Vector3(x, EYE_HEIGHT, z)));
const gaze = new CatmullRomCurve3(
  WAYPOINTS.map(({ heading, pitch }) => new Vector3(pitch, -heading, 0).multiplyScalar(MathUtils.DEG2RAD)),
);

/** Camera to world at a frame, in three.js's axes: the camera looks down -z with y up. */
export function cameraAt(frame: number): Matrix4 {
  const progress = frame / (FRAME_COUNT - 1);
  const stride = (frame / FRAME_RATE) * STEPS_PER_SECOND * Math.PI;
  const position = route.getPoint(progress);
  position.y += 0.008 * Math.sin(2 * stride);
  const { x: pitch, y: yaw } = gaze.getPoint(progress);
  const roll = 0.004 * Math.sin(stride);
  return new Matrix4().makeRotationFromEuler(new Euler(pitch, yaw, roll, 'YXZ')).setPosition(position);
}

/** Camera to world at a frame, row by row, in OpenCV's axes: the camera looks down +z with y down. */
export const poseAt = (frame: number): number[] =>
  cameraAt(frame)
    .scale(new Vector3(1, -1, -1))
    .transpose()
    .toArray();
