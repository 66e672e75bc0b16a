/** The body of a function, and the globals that it sees. */
export interface Program {
  code: string;
  variables: Record<string, unknown>;
  /** Whether it may call the formula library. */
  formulas: boolean;
}

/** An error begins with "Line N: " if it has one. */
export type Execution = { result: unknown } | { error: string };

export const LIMITS = {
  /** QuickJS polls every 10,000 steps. Counting these, and not time, gives every machine the same verdict. */
  polls: 2000,
  seconds: 3,
  megabytes: 64,
  stackBytes: 128 * 1024,
  resultCharacters: 20_000,
  resultDepth: 20,
};
