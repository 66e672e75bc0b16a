import { basename } from 'node:path';
import { summaryOf } from '../../evaluation/reports/summary';
import { evaluate } from '../../evaluation/running/evaluate';
import { describeQuote, quote, repeating } from '../../evaluation/running/quote';
import type { Evaluating } from '../../evaluation/running/request';
import { count } from '../../text';
import { notify, type Actions } from '../commands/notices';
import { savePrompts } from '../prompts/prompt-file';
import { plainNotice, type Workbench } from '../workbench';
import { agreed } from './caps';
import { manifestIn, openEvaluation, unusedFolder } from './folders';
import { changesFrom } from './surroundings';

/** Runs an evaluation, and opens it as soon as its folder exists. */
export async function runEvaluation(workbench: Workbench, request: Evaluating) {
  const name = basename(request.out);
  let opening: Thenable<unknown> | undefined;
  const ended = await workbench.workWithProgress(
    plainNotice(`Evaluating ${name}`),
    manifestIn(request.out),
    (host, hooks) =>
      evaluate(host, request, {
        signal: hooks.signal,
        onProgress({ message }) {
          opening ??= openEvaluation(request.out);
          hooks.onProgress?.({ message });
        },
      }),
  );
  const resume = { Resume: ['retac.resumeEvaluation', { folder: ended.folder }] } satisfies Actions;
  const stopped = ended.stopped?.replace(/Raise --cap-\w+/, 'Resume it with a higher cap');
  if (stopped !== undefined) return notify('warning', `${name} is unfinished. ${stopped}`, resume);
  const { overall = null, failed = 0 } = summaryOf(ended).json;
  const score = overall === null ? '' : ` It scores ${overall.toFixed(2)}.`;
  const change = request.reuse === undefined ? '' : ` ${changesFrom(request.reuse, ended).verdict}`;
  const message = `${name}:${change}${score} It took ${count(ended.spent.calls, 'call')}.`;
  if (failed > 0) notify('warning', `${message} ${failed} failed.`, resume);
  else notify('info', message);
}

/** Works out the cost with no call, and spends nothing until the user has agreed to it. */
async function offer(workbench: Workbench, request: Evaluating, question: string, action: string) {
  await savePrompts();
  const cost = await workbench.workWithProgress('Quoting', manifestIn(request.out), (host, hooks) =>
    quote(host, request, { signal: hooks.signal, onProgress: (standing) => hooks.onProgress?.(standing) }),
  );
  if (request.reuse !== undefined && cost.runs.changed + cost.runs.new === 0) {
    return notify('info', "Nothing has to run: today's prompts change none of this evaluation's calls.");
  }
  const capped = await agreed(request, { question, detail: describeQuote(cost), action });
  if (capped) await runEvaluation(workbench, capped);
}

export const rerunEvaluation = (workbench: Workbench, folder: string) =>
  offer(workbench, repeating(folder, unusedFolder(folder)), `Rerun ${basename(folder)} with today's prompts?`, 'Rerun');

export const resumeEvaluation = (workbench: Workbench, folder: string) =>
  offer(workbench, { ...repeating(folder, folder), reuse: undefined }, `Resume ${basename(folder)}?`, 'Resume');
