import { RunWriter } from '../storage/run-writer';
import { modelsOf, requireEndpoints } from './casting';
import { draftBranch, type Change } from './change';
import { execute, optionsOf, type RunHooks } from './execute';
import type { Host } from './host';
import { previewDraft } from './preview';
import { closingTools } from './tools';

/** Is the run's one writer for as long as `work` takes. */
export async function writing<T>(host: Host, file: string, work: (writer: RunWriter) => Promise<T>) {
  const writer = new RunWriter(file);
  return closingTools(
    host,
    work(writer).finally(() => writer.close()),
  );
}

/** Makes a change on a new branch and runs what depends on it. With no change, an unfinished branch resumes in place. */
export const recompute = (host: Host, file: string, change: Change, hooks: RunHooks = {}) =>
  writing(host, file, (writer) => recomputeIn(host, writer, change, hooks));

export async function recomputeIn(host: Host, writer: RunWriter, change: Change, hooks: RunHooks) {
  const draft = await draftBranch(host, writer, change, hooks.signal);
  const { parent, branch, texts, resumes } = draft;
  const { calls } = await previewDraft(host, writer, draft);
  if (calls.will > 0) await requireEndpoints(host, modelsOf(optionsOf(branch), branch.retakes));
  for (const entry of resumes ? [{ type: 'resume' as const, branch: parent.id }] : [...texts, branch])
    writer.append(entry);
  return execute(host, writer, resumes ? parent : branch, hooks);
}
