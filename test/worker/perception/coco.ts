import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { boxOverlap } from '../../../src/geometry/pixel-boxes';

export function cocoPhotos(folder) {
  const labels = JSON.parse(readFileSync(join(folder, 'instances_val2017_subset.json'), 'utf8'));
  return { ...labels, files: labels.images.map(({ file_name }) => join(folder, 'images', file_name)) };
}

/** The boxes that DETR gives for each image, of every class, as fractions of the image. */
export async function detrBoxes(worker, input, onImage = () => {}) {
  const boxes = [];
  const report = ({ partial }) => {
    if (!partial) return;
    boxes[partial.image] = partial.boxes;
    onImage();
  };
  const { setback } = await worker.call('perception.detr', { device: 'cpu', ...input }, { report });
  if (setback) throw new Error(setback);
  return boxes;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const area = ([x0, y0, x1, y1]) => Math.max(x1 - x0, 0) * Math.max(y1 - y0, 0);
const shareInside = (a, b) =>
  area([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]) / area(a);

function precisionAt(minimum, truths, guesses) {
  const free = new Set(truths.filter(({ crowd }) => !crowd));
  const total = free.size;
  const curve = [];
  for (const { image, box } of guesses) {
    const here = truths.filter((truth) => truth.image === image);
    const [match] = here
      .filter((truth) => free.has(truth) && boxOverlap(truth.box, box) >= minimum)
      .sort((a, b) => boxOverlap(b.box, box) - boxOverlap(a.box, box));
    if (!match && here.some((truth) => truth.crowd && shareInside(box, truth.box) >= minimum)) continue;
    free.delete(match);
    curve.push({ recall: (total - free.size) / total, precision: (total - free.size) / (curve.length + 1) });
  }
  const best = (recall) => Math.max(0, ...curve.filter((at) => at.recall >= recall).map((at) => at.precision));
  return mean(Array.from({ length: 101 }, (_, step) => best(step / 100)));
}

/** COCO's AP: the mean over classes, and over overlaps from 0.5 to 0.95. */
export function averagePrecision({ images, annotations }, boxes) {
  const truths = annotations.map(({ image_id, category_id, iscrowd, bbox: [x, y, w, h] }) => {
    const image = images.findIndex(({ id }) => id === image_id);
    const { width, height } = images[image];
    const box = [x / width, y / height, (x + w) / width, (y + h) / height];
    return { image, label: category_id, crowd: iscrowd === 1, box };
  });
  const guesses = boxes
    .flatMap((found, image) => found.map((box) => ({ ...box, image })))
    .sort((a, b) => b.score - a.score);
  const labels = new Set(truths.filter(({ crowd }) => !crowd).map(({ label }) => label));
  return mean(
    [...labels].flatMap((label) => {
      const ofClass = (list) => list.filter((item) => item.label === label);
      return Array.from({ length: 10 }, (_, step) => precisionAt(0.5 + step / 20, ofClass(truths), ofClass(guesses)));
    }),
  );
}
