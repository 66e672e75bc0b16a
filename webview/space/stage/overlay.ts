// Shapes are SVG over the points, and labels are buttons. So they are sharp, follow the theme, are never hidden by a
// wall, and are there without WebGL; and a change of selection draws no point again.
import { Vector4, type Matrix4 } from 'three';
import type { Vec3 } from '../../../src/geometry/space';
import { sum } from '../../../src/lists';
import type { Outline } from './outlines';

export interface Overlaid extends Outline {
  colour?: string | undefined;
  /** For a tooltip, and for screen readers. */
  title: string;
  /** Where labels would cover each other, the higher stays. */
  rank: number;
  pick: () => void;
}

type Pixel = [x: number, y: number];
interface Place {
  left: number;
  top: number;
  width: number;
  height: number;
}

const svg = <Name extends keyof SVGElementTagNameMap>(name: Name, look = '') => {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  element.setAttribute('class', look);
  return element;
};

export class Overlay {
  readonly shapes = svg('svg', 'shapes');
  readonly labels = Object.assign(document.createElement('div'), { className: 'shape-labels' });
  private items: ReturnType<typeof elementsOf>[] = [];

  show(outlines: Overlaid[]) {
    const focused = this.items.find(({ label }) => label === document.activeElement)?.label;
    this.items = outlines.toSorted((a, b) => b.rank - a.rank).map(elementsOf);
    const labels = this.items.flatMap(({ label }) => label ?? []);
    this.shapes.replaceChildren(...this.items.map(({ group }) => group).reverse());
    this.labels.replaceChildren(...labels);
    if (focused) labels.find(({ textContent }) => textContent === focused.textContent)?.focus({ preventScroll: true });
  }

  pick(target: EventTarget | null) {
    this.items.find(({ group }) => group.contains(target as Node))?.outline.pick();
  }

  place(toClip: Matrix4, width: number, height: number) {
    const clip = (point: Vec3) => new Vector4(...point, 1).applyMatrix4(toClip);
    /** Negative behind the near plane. */
    const ahead = ({ z, w }: Vector4) => z + w;
    const pixel = ({ x, y, w }: Vector4): Pixel => [((x / w + 1) * width) / 2, ((1 - y / w) * height) / 2];
    const segment = (a: Vector4, b: Vector4) => {
      if (ahead(a) < 0 && ahead(b) < 0) return '';
      const cut = (end: Vector4) => (ahead(end) < 0 ? a.clone().lerp(b, ahead(a) / (ahead(a) - ahead(b))) : end);
      return pathThrough([a, b].map(cut).map(pixel));
    };
    const polyline = (points: Vector4[]) => points.map((point, index) => segment(points[index - 1] ?? point, point));
    const face = (corners: Vector4[]) =>
      corners.every((one) => ahead(one) > 0) ? pathThrough(clockwise(corners.map(pixel))) : '';

    // Read before anything is written, so that the page is laid out once.
    const sizes = this.items.map(({ label }) => ({ width: label?.offsetWidth ?? 0, height: label?.offsetHeight ?? 0 }));
    const taken: (Place & { text: string | undefined })[] = [];
    this.items.forEach(({ outline, paths, label }, index) => {
      const lines = outline.lines.flatMap((line) => polyline(line.map(clip))).join('');
      const dots = (outline.dots ?? []).map(clip).map((dot) => segment(dot, dot));
      paths.faces.setAttribute('d', (outline.faces ?? []).map((corners) => face(corners.map(clip))).join(''));
      for (const path of [paths.casing, paths.lines]) path.setAttribute('d', lines);
      for (const path of [paths.rims, paths.dots]) path.setAttribute('d', dots.join(''));
      if (!label || !outline.label) return;
      const { text, at, isCentred } = outline.label;
      const anchor = clip(at);
      // Several shapes may name one thing.
      const [x, y] = pixel(anchor);
      const isSaid = taken.some(
        (other) => other.text === text && Math.hypot(other.left + other.width / 2 - x, other.top - y) < height / 4,
      );
      const place = placesAround([x, y], sizes[index] ?? { width, height })
        .slice(isCentred ? 0 : 1)
        .find(
          (one) =>
            !isSaid && ahead(anchor) > 0 && isInside(one, width, height) && !taken.some((other) => overlap(one, other)),
        );
      label.style.visibility = place ? 'visible' : 'hidden';
      if (!place) return;
      taken.push({ ...place, text });
      label.style.translate = `${Math.round(place.left)}px ${Math.round(place.top)}px`;
    });
  }
}

function elementsOf(outline: Overlaid) {
  const { look, colour, title, pick } = outline;
  const group = svg('g', look);
  const part = (name: string) => group.appendChild(svg('path', name));
  group.appendChild(svg('title')).textContent = title;
  const paths = {
    faces: part('faces'),
    casing: part('casing'),
    lines: part('lines'),
    rims: part('rims'),
    dots: part('dots'),
  };
  const text = outline.label?.text;
  const label = text
    ? Object.assign(document.createElement('button'), { className: look, textContent: text, title, onclick: pick })
    : undefined;
  if (colour) for (const element of [group, label]) element?.style.setProperty('--colour', colour);
  return { outline, group, paths, label };
}

const pathThrough = (pixels: Pixel[]) => `M${pixels.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join('L')}`;

/** Faces that overlap add up only if they turn the same way. */
function clockwise(corners: Pixel[]) {
  const turns = corners.map(([x, y], index) => {
    const [beforeX = 0, beforeY = 0] = corners.at(index - 1) ?? [];
    return beforeX * y - x * beforeY;
  });
  return sum(turns) < 0 ? corners.toReversed() : corners;
}

const GAP = 7;

/** On the pixel, then on each side of it. */
const placesAround = ([x, y]: Pixel, { width, height }: Pick<Place, 'width' | 'height'>): Place[] =>
  [
    { left: x - width / 2, top: y - height / 2 },
    { left: x - width / 2, top: y - height - GAP },
    { left: x - width / 2, top: y + GAP },
    { left: x + GAP, top: y - height / 2 },
    { left: x - width - GAP, top: y - height / 2 },
  ].map((corner) => ({ ...corner, width, height }));

const isInside = (place: Place, width: number, height: number) =>
  place.left >= 0 && place.top >= 0 && place.left + place.width <= width && place.top + place.height <= height;

const overlap = (a: Place, b: Place) =>
  a.left <= b.left + b.width && b.left <= a.left + a.width && a.top <= b.top + b.height && b.top <= a.top + a.height;
