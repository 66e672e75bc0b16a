import { createBirpc } from 'birpc';
import { messageOf, RetacError } from '../errors';
import type { HostSide, Report, WorkerSide } from './api';

process.env.ORT_DISABLE_TELEMETRY = '1';

type Area = Partial<Record<string, (input: never, report: Report) => Promise<unknown>>>;

// Loaded on first use, so that sampling frames never pays for onnxruntime.
const areas: Partial<Record<string, () => Promise<Area>>> = {
  media: () => import('./media/jobs'),
  perception: () => import('./perception/jobs'),
  reconstruction: () => import('./reconstruction/jobs'),
  sandbox: () => import('../operations/sandbox/jobs'),
};

const host = createBirpc<HostSide, WorkerSide>(
  {
    async run(ticket, name, input) {
      try {
        const [area = '', job = ''] = name.split('.');
        const run = (await areas[area]?.())?.[job];
        if (!run) throw new Error(`There is no job named ${name}.`);
        return { output: await run(input as never, (progress) => void host.report(ticket, progress)) };
      } catch (error) {
        return { kind: error instanceof RetacError ? error.kind : 'failure', message: messageOf(error) };
      }
    },
  },
  {
    post: (data: unknown) => process.send?.(data),
    on: (listen) => process.on('message', listen),
    eventNames: ['report'],
  },
);

process.on('disconnect', () => process.exit());
