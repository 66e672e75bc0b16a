// From COLMAP's models to the sampled frames' views.
import { parse } from 'node:path/posix';
import { cameraAxes, project, toCamera } from '../../geometry/cameras';
import type { Shot } from '../../geometry/depth';
import { carryCamera, carryPoint, fitRobustly, type Similarity } from '../../geometry/similarity';
import type { Vec3 } from '../../geometry/space';
import { angleBetween } from '../../geometry/vectors';
import { groupBy, sum } from '../../lists';
import { notesOn, type Fault, type Survey, type View } from '../../operations/reconstruction/source';
import { readModel, type ModelFiles, type ModelImage } from './colmap-model';
import { storageOf, turnsFor } from './stored';
import { viewOf, type StoredFrame } from './views';

export interface ColmapJob {
  models: ModelFiles[];
  /** `stem` is the name of the frame's image in the models, without folder or extension. */
  named: { frame: StoredFrame; stem: string; picture: string | undefined }[];
  video?: string | undefined;
  /** Set for the models of our own run, on this many images. In a walk they follow each other closely, by name. */
  own?: { images: number; isWalk: boolean };
}

const FEWEST_SHARED = 20;
/** How far two models may disagree on what they share: as a share of depth, and in degrees. */
const [MOST_ERROR, MOST_TURN] = [0.05, 5];

/** COLMAP starts a new model where it loses the thread, and that one often reaches back into the last. */
function bridge(from: ModelImage[], to: ModelImage[]): Similarity | undefined {
  const targets = new Map(to.map((image) => [image.name, image]));
  const shared = from.flatMap((image) => {
    const target = targets.get(image.name);
    return target ? { image, target } : [];
  });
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

/** The model that explains the most features, with the images that other models can add to it. */
function bestOf(models: ModelImage[][]): ModelImage[] {
  const [best = [], ...others] = models.toSorted((a, b) => featuresIn(b) - featuresIn(a));
  const names = new Set(best.map(({ name }) => name));
  for (const other of others) {
    const added = other.filter(({ name }) => !names.has(name));
    const fit = added.length > 0 && bridge(other, best);
    if (fit) return bestOf([[...best, ...carried(fit, added)], ...others]);
  }
  return best;
}

/** `nearby` are points that images from almost the same place saw, so little of them is hidden from this one. */
function shotOf({ seen, ...image }: ModelImage, nearby: Vec3[]): Shot {
  const own = new Set(seen.map(({ point }) => point));
  const borrowed = [...new Set(nearby)].flatMap((point) => {
    const inCamera = toCamera(image.extrinsics, point);
    const [x, y] = project(image.intrinsics, inCamera);
    const isInView = inCamera[2] > 0 && x >= 0 && x < image.width && y >= 0 && y < image.height;
    return isInView && !own.has(point) ? { x, y, point } : [];
  });
  const all = [...seen, ...borrowed];
  const positions = Float32Array.from(all.flatMap(({ point }) => point));
  return { ...image, positions, pixels: Float32Array.from(all.flatMap(({ x, y }) => [x, y])) };
}

/** A start that goes wrong gets no further than its first two images, or ends with a lens that nobody films with. */
const isPlausible = (model: ModelImage[], given: number) =>
  model.length >= Math.min(given, 3) &&
  model.every(({ intrinsics: [[focal]], width, height }) => Math.abs(Math.log2(focal / Math.max(width, height))) < 2);

const FEWEST_TRUSTED = 8;
const NEIGHBOURS = 2;
const stemOf = (name: string) => parse(name.replaceAll('\\', '/')).name;

export async function liftModels({ models, named, video, own }: ColmapJob): Promise<Survey> {
  const storedAs = await storageOf(video);
  const stems = new Set(named.map(({ stem }) => stem));
  const isSampled = (name: string) => stems.has(stemOf(name));
  const read = await Promise.all(models.map((files) => readModel(files, own ? () => true : isSampled)));
  const images = bestOf(read.filter((model) => !own || isPlausible(model, own.images))).toSorted((a, b) =>
    a.name.localeCompare(b.name),
  );
  const byStem = groupBy(images, ({ name }) => stemOf(name));

  const views: View[] = [];
  const faults: Fault[] = [];
  for (const { frame, stem, picture } of named) {
    // The cameras of a rig give their pictures the same names, in folders of their own.
    const namesakes = byStem.get(stem) ?? [];
    const image = namesakes.find(
      ({ name }) => namesakes.length === 1 || picture?.replaceAll('\\', '/').endsWith(`/${name}`),
    );
    const turns = image && turnsFor(image, await storedAs(picture, frame), frame);
    if (!image || turns === undefined) {
      const cause = image
        ? 'the picture is mirrored, or has another shape in the model'
        : 'COLMAP found too little overlap with the rest';
      faults.push({ frame: frame.id, fault: `Not placed, since ${cause}` });
      continue;
    }
    const at = images.indexOf(image);
    const neighbours = own?.isWalk ? images.slice(Math.max(at - NEIGHBOURS, 0), at + NEIGHBOURS + 1) : [];
    const nearby = neighbours.flatMap(({ seen }) => seen.map(({ point }) => point));
    views.push(await viewOf(frame, shotOf(image, nearby), turns));
  }
  const isDoubtful = own && views.length > 0 && images.length < FEWEST_TRUSTED;
  const doubt = `COLMAP could join only ${images.length} pictures, so their places may be far out.`;
  return { views, dense: false, metresPerUnit: null, notes: [...notesOn(faults), ...(isDoubtful ? [doubt] : [])] };
}
