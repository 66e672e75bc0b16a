// One model from the several that COLMAP makes.
import { cameraAxes, project, toCamera } from '../../geometry/cameras';
import { carryCamera, carryPoint, fitRobustly, type Similarity } from '../../geometry/similarity';
import { alongAxes, angleBetween } from '../../geometry/vectors';
import { groupBy, sum } from '../../lists';
import type { ModelImage } from './colmap-model';

const FEWEST_SHARED = 20;
/** How far two models may disagree on what they share: as a share of depth, and in degrees. */
const [MOST_ERROR, MOST_TURN] = [0.05, 5];
/** Sound models of one scene differ this much in their reprojection error, so within it the fit decides nothing. */
const AS_GOOD = 1.03;
/** In pixels. */
const SAME = 1e-4;

function sharedImages(from: ModelImage[], to: ModelImage[]) {
  const targets = new Map(to.map((image) => [image.name, image]));
  return from.flatMap((image) => {
    const target = targets.get(image.name);
    return target ? { image, target } : [];
  });
}

/** COLMAP starts a new model where it loses the thread, and that one often reaches back into the last. */
function bridge(from: ModelImage[], to: ModelImage[]): Similarity | undefined {
  const shared = sharedImages(from, to);
  const matches = shared.flatMap(({ image, target }) => {
    const points = new Map(image.seen.map(({ x, y, point }) => [`${x} ${y}`, point]));
    return target.seen.flatMap(({ x, y, point }) => {
      const other = points.get(`${x} ${y}`);
      return other ? { from: other, to: point, weight: toCamera(target.extrinsics, point)[2] ** -2 } : [];
    });
  });
  if (matches.length < FEWEST_SHARED) return undefined;
  const { fit, error } = fitRobustly(matches);
  const agreeing = shared.filter(({ image, target }) => {
    const axes = cameraAxes(target.extrinsics);
    return cameraAxes(carryCamera(fit, image.extrinsics)).every(
      (axis, i) => angleBetween(axis, axes[i] ?? axis) < MOST_TURN,
    );
  });
  return error < MOST_ERROR && agreeing.length >= 0.8 * shared.length ? fit : undefined;
}

function carried(by: Similarity, model: ModelImage[]) {
  const points = new Map(model.flatMap(({ seen }) => seen.map(({ point }) => [point, carryPoint(by, point)] as const)));
  return model.map((image) => ({
    ...image,
    extrinsics: carryCamera(by, image.extrinsics),
    seen: image.seen.map((feature) => ({ ...feature, point: points.get(feature.point) ?? feature.point })),
  }));
}

const featuresIn = (model: ModelImage[]) => sum(model.map(({ seen }) => seen.length));

/** In pixels, for the mean point. */
function reprojectionError(model: ModelImage[]) {
  const errors = model.flatMap(({ extrinsics, intrinsics, seen }) =>
    seen.map(({ x, y, point }) => {
      const [u, v] = project(intrinsics, toCamera(extrinsics, point));
      return { point, error: Math.hypot(u - x, v - y) };
    }),
  );
  const byPoint = [...groupBy(errors, ({ point }) => point).values()];
  return sum(byPoint.map((all) => sum(all.map(({ error }) => error)) / all.length)) / byPoint.length;
}

/** With the images that other models can add to it. */
function grown(model: ModelImage[], others: ModelImage[][]): ModelImage[] {
  const names = new Set(model.map(({ name }) => name));
  for (const other of others) {
    const added = other.filter(({ name }) => !names.has(name));
    const fit = added.length > 0 && bridge(other, model);
    if (fit) return grown([...model, ...carried(fit, added)], others);
  }
  return model;
}

/** The most, in degrees, by which two models differ on how a camera is turned from the first. */
function turnBetween(one: ModelImage[], other: ModelImage[]) {
  const shared = sharedImages(one, other).sort((a, b) => a.image.name.localeCompare(b.image.name));
  const axesFromFirst = (images: ModelImage[]) => {
    const [first, ...others] = images.map(({ extrinsics }) => cameraAxes(extrinsics));
    return first ? others.flat().map((axis) => alongAxes(first, axis)) : [];
  };
  const targets = axesFromFirst(shared.map(({ target }) => target));
  const axes = axesFromFirst(shared.map(({ image }) => image));
  return Math.max(0, ...axes.map((axis, i) => angleBetween(axis, targets[i] ?? axis)));
}

/**
 * Of the models that are about as large as any, the one that fits best: a bent one may well hold more features.
 * Bent ones seldom agree. `dispute` is the degrees by which one that is as good, or else every other, is at odds with it.
 */
export function bestOf(models: ModelImage[][]) {
  const most = Math.max(...models.map(({ length }) => length));
  const large = models.filter(({ length }) => length >= 0.9 * most);
  const full = large.filter((model) => featuresIn(model) >= 0.6 * Math.max(...large.map(featuresIn)));
  const [best, ...others] = full
    .map((model) => ({ model, error: reprojectionError(model) }))
    .sort((a, b) => a.error - b.error);
  if (!best) return { images: [] };
  // Starts that settle on the same first pair give the same model, which confirms nothing.
  const rivals = others
    .filter(({ error }) => error - best.error > SAME)
    .map(({ model, error }) => ({ error, turn: turnBetween(best.model, model) }))
    .sort((a, b) => a.turn - b.turn);
  const turn = (rivals.findLast(({ error }) => error <= AS_GOOD * best.error) ?? rivals[0])?.turn ?? 0;
  const largestFirst = models.toSorted((a, b) => b.length - a.length);
  return { images: grown(best.model, largestFirst), dispute: turn > MOST_TURN ? turn : undefined };
}
