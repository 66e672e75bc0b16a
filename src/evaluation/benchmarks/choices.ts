import { letter } from '../../text';

/** Choices less their "A. ", if every one has its own letter. */
export function withoutLetters(choices: readonly string[]) {
  const bare = choices.map((text, index) => new RegExp(`^\\(?${letter(index)}[.:)]\\s+(.+)`, 's').exec(text)?.[1]);
  return bare.every((text) => text !== undefined) ? bare : [...choices];
}

/** Parts a question from the choices that end it: "... A. left B. right", or "Options: A: left, B: right". */
export function inlineChoices(whole: string, truth: string) {
  const marks = [...whole.matchAll(/(?<=^|[\s,])(\(?)([A-H])([.:)])\s/g)].slice(-100);
  // "Point A. " in the question also looks like a mark. The longest run of one style wins, and of equals the last.
  const runs = marks.flatMap((first, at) => {
    if (first[2] !== 'A') return [];
    const run = [first];
    for (const mark of marks.slice(at + 1)) {
      if (mark[2] === letter(run.length) && mark[1] === first[1] && mark[3] === first[3]) run.push(mark);
    }
    return [run];
  });
  const [run = []] = runs.reverse().sort((a, b) => b.length - a.length);
  if (run.length < 2 || !run.some((mark) => mark[2] === truth)) return { text: whole, choices: [] };
  const choices = run.map((mark, at) => {
    const [line = ''] = whole
      .slice(mark.index + mark[0].length, run[at + 1]?.index)
      .trim()
      .split('\n');
    return line.trim().replace(/,$/, '');
  });
  return {
    text: whole
      .slice(0, run[0]?.index)
      .trim()
      .replace(/Options:$/i, '')
      .trim(),
    choices,
  };
}
