/** How wide a text is, in the graph's type. */
export type Measure = (text: string) => number;

export function measurer(): Measure {
  const context = new OffscreenCanvas(0, 0).getContext('2d');
  if (context) context.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  return (text) => context?.measureText(text).width ?? 0;
}

/** Keeps "frame 10" on one line, and lets a_long_name wrap at its underscores. */
export const wrappable = (text: string) => text.replace(/ (?=\d+$)/, '\u00a0').replaceAll('_', '_\u200b');

/** How many lines the browser will wrap a text into, `most` at most. */
export function linesOf(text: string, width: number, most: number, measure: Measure) {
  let [lines, used] = [1, 0];
  for (const word of wrappable(text).split(/(?<=[ \u200b])/)) {
    const length = measure(word.trimEnd());
    if (used > 0 && used + length > width) [lines, used] = [lines + 1, 0];
    lines += Math.floor(length / width);
    if (lines >= most) return most;
    used += (length % width) + measure(word) - length;
  }
  return lines;
}
