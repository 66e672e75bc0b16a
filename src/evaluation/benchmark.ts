/** One question of a benchmark, whatever form its file had. */
export interface Question {
  /** Unique in the benchmark. Any text: never a path. */
  id: string;
  task: string;
  /** Questions about one scene are not independent, so splits and intervals keep them together. */
  scene: string;
  text: string;
  /** Without their letters. Empty if the answer is a value. */
  choices: string[];
  /** A choice's letter, or the value. Null in a user's table that has no answers. */
  truth: string | null;
  /** `exact`: right or wrong. `relative`: a number, by mean relative accuracy. */
  metric: 'exact' | 'relative';
  /** What else the overall score groups by, such as CV-Bench's source. */
  subset?: string | undefined;
  /** Absolute paths, or images inside the data file, which are read only when the question is asked. */
  media: string[] | (() => Promise<Uint8Array[]>);
}

/** `weight` is how many answers the score is the mean of: 1 unless it is given. */
export type Scored = Pick<Question, 'task' | 'subset'> & { score: number; weight?: number };

/** In percent. */
export interface Scores {
  overall: number;
  tasks: Record<string, number>;
}

export interface Benchmark {
  name: string;
  /** As papers print it. */
  title: string;
  /** Column headings for the tasks that it knows, in the order of its makers' tables. */
  headings: Readonly<Record<string, string>>;
  /**
   * `data` is a file, or the folder that was downloaded. Media is looked for beside it unless a folder is given.
   * Refuses a missing column and a repeated id. Whether the media exists is for the caller to check.
   */
  read(data: string, mediaFolder: string | undefined): Promise<Question[]>;
  /** Combines scores of 0 to 1 as the benchmark's makers do. */
  summarize(scored: readonly Scored[]): Scores;
}
