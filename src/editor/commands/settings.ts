// The user's settings for new runs. All have application scope, so no workspace can choose a model.
import * as vscode from 'vscode';
import { RULES } from '../../models/spec';
import type { Asking } from '../../runs/start';

const settings = () => vscode.workspace.getConfiguration('retac');

export const chosenModel = () => settings().get<string>('model') || RULES;

export const setChosenModel = (name: string) => settings().update('model', name, vscode.ConfigurationTarget.Global);

/** Fills in what `asking` leaves out. The values are validated where the run starts. */
export function withSettings<Given extends Pick<Asking, 'frames' | 'options'>>(asking: Given): Given {
  const given = Object.entries<unknown>(asking.options ?? {}).filter(([, value]) => value !== undefined);
  const usual = ['roleModels', 'budget', 'audit', 'detector', 'device'].map((name) => [name, settings().get(name)]);
  return {
    ...asking,
    frames: asking.frames ?? settings().get<number>('frames'),
    options: Object.fromEntries([['model', chosenModel()], ...usual, ...given]) as Asking['options'],
  };
}
