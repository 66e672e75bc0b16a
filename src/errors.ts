/** `input`: the call or a file is wrong (exit status 2). `failure`: the work failed and may be tried again (1). */
export type ErrorKind = 'input' | 'failure' | 'cancelled';

/** An error meant for users. Its message names the cause, then the remedy. */
export class RetacError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }
}

export const inputError = (cause: string, remedy: string) => new RetacError('input', `${cause} ${remedy}`);
export const failure = (cause: string, remedy: string) => new RetacError('failure', `${cause} ${remedy}`);
export const cancelled = () => new RetacError('cancelled', 'Cancelled. Rerun it to go on from here.');

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** The `code` of a Node system error, such as `ENOENT`. */
export const codeOf = (error: unknown) =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

/** The innermost cause, since a failed fetch says only "fetch failed". */
export function rootCause(error: unknown): string {
  return (error instanceof Error && error.cause ? rootCause(error.cause) : '') || messageOf(error);
}
