// From COLMAP's models to the sampled frames' views.
import { parse } from 'node:path/posix';
import { pixelShowing, type Shot } from '../../geometry/depth';
import type { Vec3 } from '../../geometry/space';
import { groupBy } from '../../lists';
import { notesOn, type Fault, type Survey, type View } from '../../operations/reconstruction/source';
import { bestOf } from './colmap-choice';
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

/** `nearby` are points that images from almost the same place saw, so little of them is hidden from this one. */
function shotOf({ seen, ...image }: ModelImage, nearby: Vec3[]): Shot {
  const own = new Set(seen.map(({ point }) => point));
  const borrowed = [...new Set(nearby)].flatMap((point) => {
    const pixel = pixelShowing(image, point);
    return pixel && !own.has(point) ? { ...pixel, point } : [];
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

function doubtAbout({ images, dispute }: ReturnType<typeof bestOf>) {
  if (images.length < FEWEST_TRUSTED)
    return `COLMAP could join only ${images.length} pictures, so their places may be far out.`;
  if (dispute === undefined) return undefined;
  return `COLMAP's best models differ by ${Math.round(dispute)} degrees on the cameras, so the scene may be bent.`;
}

const NEIGHBOURS = 2;
const stemOf = (name: string) => parse(name.replaceAll('\\', '/')).name;

export async function liftModels({ models, named, video, own }: ColmapJob): Promise<Survey> {
  const storedAs = await storageOf(video);
  const stems = new Set(named.map(({ stem }) => stem));
  const isSampled = (name: string) => stems.has(stemOf(name));
  const read = await Promise.all(models.map((files) => readModel(files, own ? () => true : isSampled)));
  const best = bestOf(read.filter((model) => !own || isPlausible(model, own.images)));
  const images = best.images.toSorted((a, b) => a.name.localeCompare(b.name));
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
  const doubt = own && views.length > 0 ? doubtAbout(best) : undefined;
  return { views, dense: false, metresPerUnit: null, notes: notesOn(faults), doubt };
}
