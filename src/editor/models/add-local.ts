import * as vscode from 'vscode';
import { DEFAULT_REPOSITORY, isRepository, LOCAL } from '../../models/local';
import { requireLlamaServer } from '../../models/llama-server';
import { pickOrType } from '../commands/dialogs';
import { rememberModel } from '../commands/settings';
import type { Workbench } from '../workbench';

const A_FILE = 'A GGUF file…';

/** Nothing is downloaded or started until a run makes its first call. */
export async function addLocal({ context }: Workbench) {
  await requireLlamaServer(process.env);
  let source = await pickOrType({
    title: 'Local model',
    placeholder: 'Pick one, or type a Hugging Face repository of GGUF files',
    suggestions: [
      { value: DEFAULT_REPOSITORY, description: 'Downloaded on first use: under 2 GB' },
      { value: A_FILE, description: 'With its mmproj*.gguf beside it' },
    ],
    faultIn: (text) => (isRepository(text) ? undefined : 'A repository is OWNER/NAME, or OWNER/NAME:QUANT'),
  });
  if (source === A_FILE)
    source = (await vscode.window.showOpenDialog({ title: 'Local model', filters: { GGUF: ['gguf'] } }))?.[0]?.fsPath;
  if (source === undefined) return undefined;
  await rememberModel(context, `${LOCAL}:${source}`);
  return `${LOCAL}:${source}`;
}
