/** How wide a text is, in the graph's type. */
export type Measure = (text: string) => number;

export function measurer(font = getComputedStyle(document.body).fontFamily): Measure {
  const context = new OffscreenCanvas(0, 0).getContext('2d');
  if (context) context.font = `12px ${font}`;
  return (text) => context?.measureText(text).width ?? 0;
}

/** Keeps "frame 10" and "3 m" on one line, and lets a_long_name wrap at its underscores. */
export const wrappable = (text: string) =>
  text.replace(/ (?=\d+$)|(?<=\d) (?=m\b)/g, '\u00a0').replaceAll('_', '_\u200b');

/** The lines that the browser will wrap a text into. If there are more than `most`, the last ends in an ellipsis. */
export function wrap(text: string, width: number, most: number, measure: Measure) {
  const lines: string[] = [];
  let line = '';
  const fits = (words: string) => measure(words.trimEnd()) <= width;
  for (const word of wrappable(text).split(/(?<=[ \u200b])/)) {
    const pieces = fits(word) ? [word] : word;
    for (const piece of pieces) {
      const isBreak = line !== '' && !fits(line + (line.endsWith(' ') ? word : piece));
      if (isBreak && lines.length + 1 === most) return [...lines, shortened(line, fits)].map(plain);
      if (isBreak) lines.push(line);
      line = isBreak ? piece : line + piece;
    }
  }
  return [...lines, line].map(plain);
}

/** As much of a line as fits, with an ellipsis. */
export const shortened = (line: string, fits: (words: string) => boolean): string =>
  line === '' || fits(`${plain(line)}…`) ? `${plain(line)}…` : shortened(line.slice(0, -1), fits);

const plain = (line: string) => line.replaceAll('\u200b', '').replaceAll('\u00a0', ' ').trimEnd();
