// The user's settings for new runs. All have application scope, so no workspace can choose a model.
import * as vscode from 'vscode';
import { WRONG_BELOW } from '../../evaluation/scoring';
import { unique } from '../../lists';
import { RULES } from '../../models/names';
import type { Asking } from '../../runs/start';

const settings = () => vscode.workspace.getConfiguration('retac');

export const chosenModel = () => settings().get<string>('model') || RULES;

export const setChosenModel = (name: string) => settings().update('model', name, vscode.ConfigurationTarget.Global);

export const wrongBelow = () => settings().get('wrongBelow', WRONG_BELOW);

const PICKED = 'pickedModels';

/** Every model that the user has named in settings, or picked as a local one. */
export const namedModels = ({ globalState }: vscode.ExtensionContext) =>
  unique([
    chosenModel(),
    ...Object.values(settings().get<Record<string, unknown>>('roleModels') ?? {}),
    ...globalState.get(PICKED, []),
  ]).filter((name) => typeof name === 'string');

export const rememberModel = ({ globalState }: vscode.ExtensionContext, name: string) =>
  globalState.update(PICKED, unique([name, ...globalState.get(PICKED, [])]).slice(0, 10));

/** Fills in what `asking` leaves out. The values are validated where the run starts. */
export function withSettings<Given extends Pick<Asking, 'frames' | 'options'>>(asking: Given): Given {
  const given = Object.entries<unknown>(asking.options ?? {}).filter(([, value]) => value !== undefined);
  const named = ['roleModels', 'budget', 'audit', 'detector', 'geometry', 'device'];
  const usual = [
    ...Object.entries(settings().get('options', {})),
    ...named.map((name) => [name, settings().get(name)]),
  ];
  return {
    ...asking,
    frames: asking.frames ?? settings().get<number>('frames'),
    options: Object.fromEntries([['model', chosenModel()], ...usual, ...given]) as Asking['options'],
  };
}
