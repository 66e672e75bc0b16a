import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import { isLocalName } from '../../models/local';
import { profilesPath, readProfiles } from '../../models/profiles';
import { RULES } from '../../models/names';
import { pick } from '../commands/dialogs';
import { notify, withoutIcons } from '../commands/notices';
import { chosenModel, namedModels, setChosenModel } from '../commands/settings';
import type { Workbench } from '../workbench';
import { addLocal } from './add-local';

interface Option extends vscode.QuickPickItem {
  name?: string;
  /** For an option that takes further steps to give a name. */
  steps?: () => PromiseLike<string | undefined>;
}

const heading = (label: string): Option => ({ label, kind: vscode.QuickPickItemKind.Separator });

/** Sets the model for new runs. */
export async function chooseModel(workbench: Workbench) {
  const name = await pickModel(workbench, 'Model for new runs');
  if (name !== undefined) await setChosenModel(name);
  return name;
}

/** A name that ModelDirectory knows: the rules, a profile (perhaps a new one), or a local model. */
export async function pickModel(workbench: Workbench, title: string) {
  const current = chosenModel();
  const models: Option[] = [
    ...savedProfiles().map(([name, { baseUrl }]) => ({ name, label: withoutIcons(name), description: baseUrl })),
    ...namedModels(workbench.context)
      .filter(isLocalName)
      .map((name) => ({ name, label: withoutIcons(name), description: 'llama.cpp' })),
    {
      name: RULES,
      label: 'Built-in rules',
      description: 'No key; only order, counts, sizes, distances and directions',
    },
  ];
  const options: Option[] = [
    ...models
      .map((option) => ({ ...option, iconPath: new vscode.ThemeIcon(option.name === current ? 'check' : 'blank') }))
      .sort((a, b) => Number(b.name === current) - Number(a.name === current)),
    heading(''),
    {
      label: '$(plug) Endpoint…',
      description: 'Add an OpenAI-compatible server, or change its key',
      steps: async () => (await import('./add-endpoint')).addEndpoint(workbench),
    },
    {
      label: '$(device-desktop) Local…',
      description: 'Run a model on this machine, with llama.cpp',
      steps: () => addLocal(workbench),
    },
    ...(existsSync(profilesPath())
      ? [
          {
            label: '$(json) Edit profiles',
            description: 'Temperature, token cap, prices and more',
            steps: openProfiles,
          },
        ]
      : []),
  ];
  const picked = await pick(options, { title, matchOnDescription: true });
  return picked?.steps ? picked.steps() : picked?.name;
}

/** A broken file must not hide the way to mend it. */
function savedProfiles() {
  try {
    return [...readProfiles()];
  } catch (error) {
    notify('error', messageOf(error), { 'Edit Profiles': ['vscode.open', vscode.Uri.file(profilesPath())] });
    return [];
  }
}

const openProfiles = () => vscode.window.showTextDocument(vscode.Uri.file(profilesPath())).then(() => undefined);
