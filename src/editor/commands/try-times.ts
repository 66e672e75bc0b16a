import { repeatsItself } from '../../models/names';
import { modelsOf } from '../../runs/casting';
import { optionsOf } from '../../runs/execute';
import { MAX_TRIES, tryTimes } from '../../runs/spread';
import { costOf } from '../../graph/cost';
import { count } from '../../text';
import { savePrompts } from '../prompts/prompt-file';
import type { TriesView } from '../sidebar/tries-view';
import { plainNotice, type Workbench } from '../workbench';
import { pickOrType } from './dialogs';
import { callsBehind, type Subject } from './target';

/** Tries the selected call, or with none, the whole run. */
export async function trySeveral(workbench: Workbench, subject: Subject, view: TriesView) {
  const { run, branch } = subject;
  const node = callsBehind(branch, subject.node).length > 0 ? subject.node : undefined;
  const each = node === undefined ? costOf(run.history, branch).total.calls : 1;
  const typed = await pickOrType({
    title: `Try ${node ?? 'the whole run'} several times`,
    placeholder: 'How many times?',
    suggestions: [3, 5, 10, 20].map((times) => ({
      value: String(times),
      description: `about ${count(times * each, 'call')}`,
    })),
    faultIn: (text) => (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_TRIES ? undefined : `Give 1 to ${MAX_TRIES}`),
  });
  if (typed === undefined) return undefined;
  await savePrompts();
  const trying = { times: Number(typed), node, branch: branch.id, prompts: 'today' as const };
  const spread = await workbench.workWithProgress(
    plainNotice(`Trying ${node ?? 'the run'} ${count(trying.times, 'time')}`),
    run.file,
    (host, hooks) => tryTimes(host, run.file, trying, hooks),
  );
  const isFixed = modelsOf(optionsOf(branch)).every(repeatsItself);
  const remark = isFixed ? 'The rules, and a model at temperature 0, give the same reply every time.' : undefined;
  await view.show({ file: run.file, node }, spread, remark);
  return spread;
}
