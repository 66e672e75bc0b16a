// Nothing is spent on an evaluation until the user has agreed, and has had the chance to cap it.
import * as vscode from 'vscode';
import { Caps, type Evaluating } from '../../evaluation/running/request';
import { count, listed } from '../../text';
import { askText, pick } from '../commands/dialogs';
import { plainNotice } from '../workbench';

const SET_A_CAP = 'Set a Cap…';

const UNITS = [
  { label: 'calls', description: 'to models' },
  { label: 'tokens', description: "needs maxTokens in the model's profile" },
  { label: 'dollars', description: "needs maxTokens and prices in the model's profile" },
] as const;

function describe(caps: Caps) {
  const limits = UNITS.flatMap(({ label }) =>
    caps[label] === undefined ? [] : count(caps[label], label.slice(0, -1)),
  );
  return limits.length === 0 ? 'No spending cap applies.' : `In all, it may spend ${listed(limits)}.`;
}

async function changed(caps: Caps): Promise<Caps> {
  const unit = (await pick(UNITS, { title: 'Cap on' }))?.label;
  if (unit === undefined) return caps;
  const given = (text: string) => Caps.safeParse({ ...caps, [unit]: text.trim() ? Number(text) : undefined }).data;
  const text = await askText({
    title: `The most ${unit}`,
    prompt: 'What this evaluation has spent so far counts too. Leave it empty for no cap.',
    value: String(caps[unit] ?? ''),
    validateInput: (typed) => (given(typed) ? undefined : `Give a number of ${unit}.`),
  });
  return (text === undefined ? undefined : given(text)) ?? caps;
}

/** The request with its caps, if the user agrees. */
export async function agreed(
  request: Evaluating,
  { question, detail, action }: { question: string; detail: string; action: string },
): Promise<Evaluating | undefined> {
  const place = `The results go in ${vscode.workspace.asRelativePath(request.out)}.`;
  for (let caps = request.caps ?? {}; ; caps = await changed(caps)) {
    const options = { modal: true, detail: `${detail}\n\n${describe(caps)} ${place}` };
    const answer = await vscode.window.showInformationMessage(plainNotice(question), options, action, SET_A_CAP);
    if (answer === undefined) return undefined;
    if (answer === action) return { ...request, caps };
  }
}
