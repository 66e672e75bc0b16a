import { fork, type ChildProcess, type Serializable } from 'node:child_process';
import { createBirpc, type BirpcReturn } from 'birpc';
import { cancelled, failure, RetacError } from '../errors';
import type { HostSide, JobInput, JobName, JobOutput, Report, WorkerSide } from './api';

export interface JobOptions {
  signal?: AbortSignal | undefined;
  report?: Report | undefined;
}

/** The child process that holds all native code. It starts on first use, and again after it dies. */
export class Worker {
  private current: { child: ChildProcess; rpc: BirpcReturn<WorkerSide, HostSide> } | undefined;
  private readonly reporters = new Map<number, Report | undefined>();
  private tickets = 0;

  constructor(private readonly script: string) {}

  async call<Name extends JobName>(job: Name, input: JobInput<Name>, { signal, report }: JobOptions = {}) {
    if (signal?.aborted) throw cancelled();
    const { rpc } = (this.current ??= this.start());
    const ticket = this.tickets++;
    // Inference blocks the child's event loop, so only a kill can cancel it.
    const cancel = () => this.stop();
    this.reporters.set(ticket, report);
    signal?.addEventListener('abort', cancel);
    try {
      const result = await rpc.run(ticket, job, input);
      if ('output' in result) return result.output as JobOutput<Name>;
      throw new RetacError(result.kind, result.message);
    } finally {
      this.reporters.delete(ticket);
      signal?.removeEventListener('abort', cancel);
    }
  }

  stop() {
    this.current?.rpc.$close(cancelled());
    this.current?.child.kill('SIGKILL');
    this.current = undefined;
  }

  private start() {
    const child = fork(this.script, {
      env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let lastWords = '';
    child.stderr?.on('data', (chunk: Buffer) => (lastWords = chunk.toString().trim().slice(-200)));
    const rpc = createBirpc<WorkerSide, HostSide>(
      { report: (ticket, progress) => this.reporters.get(ticket)?.(progress) },
      { post: (data: Serializable) => child.send(data), on: (listen) => child.on('message', listen), timeout: -1 },
    );
    const died = (reason: string) => {
      if (this.current?.child === child) this.current = undefined;
      const cause = `The video and detection process stopped (${[reason, lastWords].filter(Boolean).join(': ')}).`;
      rpc.$close(failure(cause, 'Rerun to go on; if it happens again, check free memory.'));
    };
    child.on('exit', (code, signal) => died(signal ?? `exit status ${code ?? 'unknown'}`));
    child.on('error', (error) => died(error.message));
    return { child, rpc };
  }
}
