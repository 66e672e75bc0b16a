import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inputError } from '../errors';
import type { AnyRole } from '../models/role';
import { readText, writeWhole } from '../storage/files';
import { jsonSchemaOf } from '../validation';
import { lineAt } from '../text';
import { faultsIn } from './variables';

export const templatePath = (folder: string, agent: string, role: string) => join(folder, agent, `${role}.md`);

/** What an editor changes unseen on saving must not make a new prompt, and so new calls. */
function tidied(text: string) {
  const lines = text.normalize().trimEnd().split('\n');
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}

/** Each role's template as it stands today: the user's where `folder` has one, or else the default. */
export function loadTemplates(folder: string, agent: string, roles: readonly AnyRole[]) {
  const texts = roles.map((role): [string, string] => {
    const file = templatePath(folder, agent, role.name);
    if (!existsSync(file)) return [role.name, role.template];
    const text = tidied(readText(file));
    const [fault] = faultsIn(text, jsonSchemaOf(role.inputs));
    const remedy = 'Fix it, or delete it to use the default.';
    if (fault) throw inputError(`${file}:${lineAt(text, fault.start)}: ${fault.message}.`, remedy);
    return [role.name, text];
  });
  return Object.fromEntries(texts);
}

/** Copies a role's default template to `folder`, unless the user already has one there. */
export function exportTemplate(folder: string, agent: string, role: AnyRole) {
  const file = templatePath(folder, agent, role.name);
  if (existsSync(file)) return { file, written: false };
  writeWhole(file, role.template);
  return { file, written: true };
}
