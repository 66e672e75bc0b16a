import type { AgentContext } from '../agents/agent';
import { RunOptions } from '../agents/options';
import { Task } from '../agents/task';
import { messageOf } from '../errors';
import type { BranchEntry, Entry, Result } from '../graph/entries';
import type { History, Journal } from '../graph/history';
import { Replay, type ReplayHooks } from '../graph/replay';
import { Asker } from '../models/ask';
import type { OperationContext } from '../operations/operation';
import { operationsFor } from '../operations/registry';
import { Toolbox } from '../operations/toolbox';
import type { RunWriter } from '../storage/run-writer';
import { parseInput } from '../validation';
import type { Progress } from '../worker/api';
import { agentOf } from './agent';
import { casting } from './casting';
import { readFrame, restoreFrames } from './frames';
import { drawingOf } from './geometry';
import { mediaOf, storeFor, type Host, type LoadedRun } from './host';
import type { Prelude } from './prelude';

export interface RunHooks extends ReplayHooks {
  /** A new run's frames are being sampled, and its file does not exist yet. */
  onPrelude?: ((file: string, prelude: Prelude) => void) | undefined;
  /** The branch is in the file, and is about to run. */
  onStart?: ((file: string, branch: string, history: History) => void) | undefined;
  onEntry?: ((entry: Entry, history: History) => void) | undefined;
  /** `node` is the ref of the node at work, if one is. */
  onProgress?: ((progress: Progress, node?: string) => void) | undefined;
}

/** A branch that has been run, to its end or to a failure. */
export interface Finished extends LoadedRun {
  branch: string;
  result: Result;
}

export const optionsOf = ({ options, id }: BranchEntry) =>
  parseInput(
    RunOptions,
    options,
    `The options of branch ${id} cannot be used`,
    'Update ReTAC Debugger, or restore the file.',
  );

export function templatesOf(history: History, { templates }: BranchEntry) {
  const texts = Object.entries(templates).flatMap(([role, digest]): [string, string][] => {
    const text = history.texts.get(digest);
    return text === undefined ? [] : [[role, text]];
  });
  return Object.fromEntries(texts);
}

/** What a run's operations work on. */
export function sceneOf(host: Host, file: string, history: History, settings: RunOptions, hooks: RunHooks = {}) {
  const { header } = history;
  return {
    frames: header.sampling.frames,
    media: { paths: () => mediaOf(file, header), fingerprint: header.sampling.fingerprint },
    settings: { ...settings, geometryFiles: settings.geometryFiles ?? header.sampling.geometryFiles },
    store: storeFor(host, file, header),
    worker: host.worker,
    modelFolder: host.modelFolder,
    signal: hooks.signal,
    report: (progress) => hooks.onProgress?.(progress),
    figureOf: (cloud) => drawingOf(history, cloud)?.figure,
  } satisfies OperationContext;
}

/** Everything that a controller needs to replay a branch into `journal`. */
export function contextFor(host: Host, file: string, journal: Journal, branch: BranchEntry, hooks: RunHooks = {}) {
  const { header } = journal.history;
  const { signal, onProgress } = hooks;
  const options = optionsOf(branch);
  const scene = sceneOf(host, file, journal.history, options, hooks);
  // Only on first need: an edit that looks at no frame works without the video.
  let restoring: Promise<void> | undefined;
  const restored = () => (restoring ??= restoreFrames(mediaOf(file, header), header.sampling, scene));

  const graph = new Replay(journal, branch, {
    ...hooks,
    async gate(call) {
      await hooks.gate?.(call);
      if (!call.paid) await restored();
    },
  });
  const { frames } = header.sampling;
  const agent = agentOf(header);
  const modelFor = casting(host, agent, options, {
    frames,
    signal,
    report: onProgress,
    readFrame: (frame, longSide) => restored().then(() => readFrame(frame, longSide, scene)),
  });
  const operations = operationsFor(options, host.tools, agent.operations);
  return {
    graph,
    ask: new Asker({ modelFor, frames, templates: templatesOf(journal.history, branch) }),
    tools: new Toolbox(operations, scene, (node) => (progress) => onProgress?.(progress, node)),
    task: new Task(header),
    options,
  } satisfies AgentContext;
}

/** Runs a branch that the file already has. Whatever stops it, it ends in a status. */
export async function execute(host: Host, writer: RunWriter, branch: BranchEntry, hooks: RunHooks): Promise<Finished> {
  const { file, history } = writer;
  writer.onEntry((entry) => hooks.onEntry?.(entry, history));
  hooks.onStart?.(file, branch.id, history);
  const context = contextFor(host, file, writer, branch, hooks);
  const result = await agentOf(history.header)
    .run(context)
    .catch((error: unknown): Result => ({
      status: 'FAILED',
      answer: null,
      recoveries: context.graph.round,
      note: messageOf(error),
    }));
  writer.append({ type: 'end', branch: branch.id, ...result });
  return { file, history, branch: branch.id, result };
}
