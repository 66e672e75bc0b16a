/** How wide a text is, in the graph's type. */
export type Measure = (text: string) => number;

export function measurer(): Measure {
  const context = new OffscreenCanvas(0, 0).getContext('2d');
  if (context) context.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  return (text) => context?.measureText(text).width ?? 0;
}

/** Keeps a closing number with its word, so that "frame 10" is never split. */
export const unbroken = (text: string) => text.replace(/ (?=\d+$)/, '\u00a0');

/** How many lines the browser will wrap a text into, `most` at most. */
export function linesOf(text: string, width: number, most: number, measure: Measure) {
  let [lines, used] = [1, 0];
  for (const word of unbroken(text).split(' ')) {
    const length = measure(word);
    if (used > 0 && used + length > width) [lines, used] = [lines + 1, 0];
    lines += Math.floor(length / width);
    if (lines >= most) return most;
    used += (length % width) + measure(' ');
  }
  return lines;
}
