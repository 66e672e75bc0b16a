// The agent for new runs, and the settings that go with it.
import * as vscode from 'vscode';
import { AGENTS } from '../../agents/registry';
import type { Asking } from '../../runs/start';
import { pick } from './dialogs';
import { withSettings } from './settings';

const settings = () => vscode.workspace.getConfiguration('retac');

export const chosenAgent = () => settings().get<string>('agent') || 'retac';

export async function chooseAgent() {
  const items = AGENTS.map(({ name, description, rules }) => ({
    label: name,
    description: [name === chosenAgent() && 'current', !rules && 'needs a model'].filter(Boolean).join(', '),
    detail: description,
  }));
  const picked = await pick(items, { title: 'The agent for new runs' });
  if (picked) await settings().update('agent', picked.label, vscode.ConfigurationTarget.Global);
  return picked?.label;
}

/** The setting serves every agent. A role that none has is kept, to be refused as the slip that it is. */
export function roleModelsFor(agents: readonly (string | undefined)[]) {
  const players = (role: string) => AGENTS.filter(({ roles }) => roles.some(({ name }) => name === role));
  const isAnothers = (role: string) =>
    players(role).length > 0 && players(role).every(({ name }) => !agents.includes(name));
  const given = Object.entries(settings().get<object>('roleModels') ?? {});
  return Object.fromEntries(given.filter(([role]) => !isAnothers(role)));
}

/** `withSettings`, and the agent too. */
export function withAgentSettings<Given extends Pick<Asking, 'agent' | 'frames' | 'options'>>(asking: Given) {
  const { agent = chosenAgent(), options } = asking;
  return withSettings({ ...asking, agent, options: { roleModels: roleModelsFor([agent]), ...options } });
}
