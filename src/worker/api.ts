import type { ErrorKind } from '../errors';
import type * as sandbox from '../operations/sandbox/jobs';
import type * as media from './media/jobs';
import type * as perception from './perception/jobs';
import type * as reconstruction from './reconstruction/jobs';

/** What a job tells its caller on the way. `partial` is a piece of the result, such as one frame's boxes. */
export interface Progress {
  message: string;
  done?: number;
  total?: number;
  partial?: unknown;
}

export type Report = (progress: Progress) => void;

type Named<Area extends string, Module> = { [Name in keyof Module & string as `${Area}.${Name}`]: Module[Name] };

/** Every export of a `jobs.ts` is `(input, report) => Promise<output>`; both cross by structured clone. */
export type Jobs = Named<'media', typeof media> &
  Named<'sandbox', typeof sandbox> &
  Named<'perception', typeof perception> &
  Named<'reconstruction', typeof reconstruction>;
export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

export interface WorkerSide {
  run(ticket: number, job: string, input: unknown): Promise<{ output: unknown } | { kind: ErrorKind; message: string }>;
}

export interface HostSide {
  report(ticket: number, progress: Progress): void;
}
