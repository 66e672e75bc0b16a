// What is done to a frame before a model is shown it. The worker and the page both draw it from these rectangles.
// Its schema is in models/model.ts, so that the page opens without loading zod.

type Rectangle = [number, number, number, number];

/** In pixels of the frame. */
export interface Marking {
  boxes?: { box: Rectangle; number?: number | undefined }[] | undefined;
  crop?: Rectangle | undefined;
}

interface Size {
  width: number;
  height: number;
}

export interface Area extends Size {
  x: number;
  y: number;
}

type Colour = readonly [number, number, number];
const INK: Colour = [0, 0, 0];
const COLOURS: Colour[] = [
  [255, 214, 0],
  [0, 229, 255],
  [255, 110, 199],
  [118, 255, 3],
];

// Five dots by seven, a row to a character in base 32. A font would differ between machines, or be missing.
const DIGITS = [
  'ehhhhhe',
  '4c4444e',
  'eh1248v',
  'eh161he',
  '26aiv22',
  'vgu11he',
  '68guhhe',
  'v124888',
  'ehhehhe',
  'ehhf12c',
];

function dotsOf(digit: string) {
  return Array.from(DIGITS[Number(digit)] ?? '').flatMap((row, y) =>
    [0, 1, 2, 3, 4].filter((x) => (parseInt(row, 32) >> (4 - x)) & 1).map((x) => ({ x, y })),
  );
}

const within = (value: number, low: number, high: number) => Math.max(low, Math.min(Math.round(value), high));

/** The whole pixels of a frame that a box covers: one at least. */
export function areaOf([x0, y0, x1, y1]: Rectangle, frame: Size): Area {
  const [x, y] = [within(x0, 0, frame.width - 1), within(y0, 0, frame.height - 1)];
  return { x, y, width: within(x1, x + 1, frame.width) - x, height: within(y1, y + 1, frame.height) - y };
}

const touch = (a: Area, b: Area) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Rectangles to fill, in order: the outlines, and over them each box's number at its top left corner. */
export function paintOf({ boxes = [] }: Marking, frame: Size) {
  const dot = Math.ceil(Math.max(frame.width, frame.height) / 240);
  const outlines: (Area & { colour: Colour })[] = [];
  const tags: typeof outlines = [];
  const digits: typeof outlines = [];
  boxes.forEach(({ box, number }, index) => {
    const colour = COLOURS[index % COLOURS.length] ?? INK;
    const { x, y, width, height } = areaOf(box, frame);
    for (const edge of [y, y + height - dot]) outlines.push({ x, y: edge, width, height: dot, colour });
    for (const edge of [x, x + width - dot]) outlines.push({ x: edge, y, width: dot, height, colour });
    if (number === undefined) return;

    const text = Array.from(String(number));
    const size = { width: (6 * text.length + 1) * dot, height: 9 * dot };
    const tag = { ...size, colour, x: within(x, 0, frame.width - size.width), y: Math.max(y - size.height, 0) };
    // Boxes often share a corner, and one number must not hide another.
    while (tag.y + 2 * tag.height <= frame.height && tags.some((other) => touch(other, tag))) tag.y += tag.height;
    tags.push(tag);
    text.forEach((digit, place) => {
      for (const at of dotsOf(digit)) {
        const corner = { x: tag.x + (1 + 6 * place + at.x) * dot, y: tag.y + (1 + at.y) * dot };
        digits.push({ ...corner, width: dot, height: dot, colour: INK });
      }
    });
  });
  return [...outlines, ...tags, ...digits];
}
