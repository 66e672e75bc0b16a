import { CanvasTexture, RepeatWrapping, SRGBColorSpace } from 'three';
import { between, times } from './random';

const SIZE = 512;
type Pen = CanvasRenderingContext2D;

function paint(background: string, draw: (pen: Pen) => void) {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE });
  const pen = canvas.getContext('2d', { willReadFrequently: true });
  if (!pen) throw new Error('This browser has no 2D canvas.');
  rectangle(pen, background, 0, 0, SIZE, SIZE);
  draw(pen);
  const texture = new CanvasTexture(canvas);
  texture.colorSpace = SRGBColorSpace;
  texture.wrapS = texture.wrapT = RepeatWrapping;
  return texture;
}

function rectangle(pen: Pen, fill: Pen['fillStyle'], x: number, y: number, width: number, height: number) {
  pen.fillStyle = fill;
  pen.fillRect(x, y, width, height);
}

function disc(pen: Pen, fill: string, x: number, y: number, radius: number) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function sky(pen: Pen, zenith: string, horizon: string) {
  const gradient = pen.createLinearGradient(0, 0, 0, 0.7 * SIZE);
  gradient.addColorStop(0, zenith);
  gradient.addColorStop(1, horizon);
  rectangle(pen, gradient, 0, 0, SIZE, SIZE);
}

const anywhere = () => between(0, SIZE);

const grain = (pen: Pen) =>
  times(700, () =>
    rectangle(pen, `rgb(50 25 5 / ${between(0, 0.13)})`, anywhere() - 150, anywhere(), between(60, 340), 1.5),
  );

const weave = (pen: Pen) =>
  times(16_000, (i) => rectangle(pen, i % 2 ? '#00000016' : '#ffffff10', anywhere(), anywhere(), 5, 5));

export const wood = (colour: string) => paint(colour, grain);
export const fabric = (colour: string) => paint(colour, weave);

export const floorboards = () =>
  paint('#6b4c30', (pen) => {
    const width = SIZE / 12;
    times(12, (row) => {
      const joint = anywhere();
      const shade = `hsl(31 32% ${between(51, 61)}%)`;
      for (const start of [joint - SIZE, joint]) rectangle(pen, shade, start, row * width, SIZE - 1, width - 1);
    });
    grain(pen);
  });

export const tiles = () =>
  paint('#e6e4dc', (pen) =>
    times(6, (row) =>
      times(13, (column) =>
        rectangle(pen, `hsl(170 18% ${between(60, 70)}%)`, (column - (row % 2) / 2) * 43, row * 86, 41, 81),
      ),
    ),
  );

export const rug = () =>
  paint('#e2d8c4', (pen) => {
    pen.strokeStyle = '#77706a';
    pen.lineWidth = 3;
    for (let x = -SIZE; x < 2 * SIZE; x += 73) {
      for (const lean of [-0.7, 0.7]) pen.stroke(new Path2D(`M${x} 0 l${lean * SIZE} ${SIZE}`));
    }
    pen.strokeStyle = '#a9583c';
    pen.lineWidth = 36;
    pen.strokeRect(0, 0, SIZE, SIZE);
    weave(pen);
  });

export const mountains = () =>
  paint('#fff', (pen) => {
    sky(pen, '#1d55a8', '#f6d2a4');
    ['#7f8fb5', '#4b618c', '#26405c', '#12283a'].forEach((colour, range) => {
      let height = 220 + 70 * range;
      const ridge = times(33, (i) => `L${16 * i} ${(height += between(-22, 22))}`);
      pen.fillStyle = colour;
      pen.fill(new Path2D(`M0 ${SIZE} ${ridge.join(' ')} V${SIZE}`));
    });
  });

export const garden = () =>
  paint('#fff', (pen) => {
    sky(pen, '#a9d0f5', '#f6fafc');
    times(2500, () => {
      const x = anywhere();
      const treetops = 270 + 45 * Math.sin(x / 50);
      const colour = `hsl(${between(75, 115)} 36% ${between(52, 80)}% / 0.6)`;
      disc(pen, colour, x, between(treetops, SIZE), between(4, 13));
    });
  });

export const abstractPrint = (colours: string[]) =>
  paint('#efe6d4', (pen) => {
    colours.forEach((colour, i) => disc(pen, colour, between(130, 380), 150 + 150 * i, 85 + 50 * i));
  });

export const clockFace = () =>
  paint('#fdfcf7', (pen) => {
    pen.translate(SIZE / 2, SIZE / 2);
    Object.assign(pen, { fillStyle: '#111', font: 'bold 72px sans-serif', textAlign: 'center', lineCap: 'round' });
    const dial = (hour: number, radius: number): [number, number] => [
      radius * Math.sin((hour * Math.PI) / 6),
      -radius * Math.cos((hour * Math.PI) / 6),
    ];
    times(12, (i) => {
      const [x, y] = dial(i + 1, 198);
      pen.fillText(String(i + 1), x, y + 26);
    });
    pen.lineWidth = 16;
    pen.stroke(new Path2D(`M${dial(10.15, 115).join(' ')} L0 0 L${dial(1.8, 170).join(' ')}`));
  });
