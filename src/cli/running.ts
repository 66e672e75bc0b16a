// The commands that run an agent.
import { inputError } from '../errors';
import { findBranch } from '../graph/lookup';
import type { Change } from '../runs/change';
import type { Finished } from '../runs/execute';
import { previewChange } from '../runs/preview';
import { recompute } from '../runs/recompute';
import { tryTimes } from '../runs/spread';
import { startRun } from '../runs/start';
import { viewOf } from '../runs/view';
import { readRun } from '../storage/run-reader';
import type { ChangeFlags, EditFlags, RerunFlags, RunFlags } from './flags';
import { withHost } from './host';
import { optionsIn } from './options';
import { previewJson, previewLines } from './preview-report';
import { runJson, runLines } from './run-report';
import { parseJson, print, printable, printJson, splitPair, warn } from './terminal';

function report({ file, history, branch, result }: Finished, json = false) {
  const view = viewOf(history, branch);
  if (json) printJson(runJson(file, view));
  else print(runLines(file, view));
  if (json) view.warnings.forEach(warn);
  if (result.answer !== null) return;
  warn(
    result.status === 'FAILED'
      ? (result.note ?? 'The run failed.')
      : `There is no answer. ${json ? (result.note ?? '') : ''}`.trim(),
  );
  process.exitCode = 1;
}

export async function run(media: string[], flags: RunFlags) {
  const { question, choice: choices, agent, frames, out } = flags;
  const asking = { media, question, choices, agent, frames, out, options: optionsIn(flags) };
  report(await withHost(flags, (host, hooks) => startRun(host, asking, hooks)), flags.json);
}

async function change(file: string, wanted: Change, flags: ChangeFlags) {
  const whole = { ...wanted, branch: flags.branch, options: optionsIn(flags), adoptTools: Boolean(flags.tools) };
  const history = readRun(file);
  if (!flags.dryRun)
    return report(await withHost(flags, (host, hooks) => recompute(host, file, whole, hooks)), flags.json);
  const preview = await withHost(flags, (host) => previewChange(host, { file, history }, whole));
  if (flags.json) printJson(previewJson(file, findBranch(history, flags.branch).id, preview));
  else print(previewLines(preview, history.header.choices));
}

export function edit(file: string, node: string, flags: EditFlags) {
  if (!flags.set && !flags.release)
    throw inputError('There is nothing to change.', 'Give --set PATH=JSON, or --release.');
  const edits = (flags.set ?? []).map((pair) => {
    const [path, json] = splitPair(pair);
    if (json === undefined) throw inputError(`--set ${pair} has no value.`, 'Write PATH=JSON, such as value=4.');
    return {
      node,
      path,
      value: parseJson(json, `The value for ${path}`, `Text needs its quotes: --set '${path}="..."'.`),
    };
  });
  return change(
    file,
    { edits, release: flags.release ? [node] : [], prompts: flags.prompts ? 'today' : 'recorded' },
    flags,
  );
}

export async function rerun(file: string, flags: RerunFlags) {
  const retakes = (flags.retake ?? []).map(splitPair).map(([node, model]) => ({ node, model }));
  const { times, branch, model } = flags;
  if (times === undefined) return change(file, { retakes, prompts: 'today' }, flags);
  if (retakes.length > 1 || flags.dryRun)
    throw inputError('--times takes one --retake at most, and no --dry-run.', 'Leave the rest out.');
  const trying = {
    times,
    branch,
    prompts: 'today' as const,
    node: retakes[0]?.node,
    model: retakes[0]?.model ?? model,
  };
  const spread = await withHost(flags, (host, hooks) => tryTimes(host, file, trying, hooks));
  if (flags.json) printJson({ spread });
  else
    print(
      spread.map(({ summary, branches }) =>
        printable(`${branches.length} of ${times}  ${summary}  (${branches.join(', ')})`),
      ),
    );
}
