import { RunWriter } from '../storage/run-writer';
import { modelsOf, requireEndpoints } from './casting';
import { draftBranch, type Change } from './change';
import { execute, optionsOf, type RunHooks } from './execute';
import type { Host } from './host';
import { previewDraft } from './preview';

/** Makes a change on a new branch and runs what depends on it. With no change, an unfinished branch resumes in place. */
export async function recompute(host: Host, file: string, change: Change, hooks: RunHooks = {}) {
  const writer = new RunWriter(file);
  try {
    const draft = await draftBranch(host, writer, change, hooks.signal);
    const { parent, branch, texts, resumes } = draft;
    const { calls } = await previewDraft(host, writer, draft);
    if (calls.will > 0) await requireEndpoints(host, modelsOf(optionsOf(branch), branch.retakes));
    for (const entry of resumes ? [{ type: 'resume' as const, branch: parent.id }] : [...texts, branch])
      writer.append(entry);
    return await execute(host, writer, resumes ? parent : branch, hooks);
  } finally {
    writer.close();
    await host.tools?.close();
  }
}
