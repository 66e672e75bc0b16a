// Model profiles live in one file of the user's, never in a workspace: an address in it is one that the user gave.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { applyEdits, modify } from 'jsonc-parser';
import * as z from 'zod';
import { readJson, readText, writeWhole } from '../storage/files';
import { parseInput } from '../validation';
import { ReplySettings } from './spec';

export const BaseUrl = z.url({ protocol: /^https?$/, error: 'expected an address such as http://localhost:8000/v1' });
const Price = z.number().nonnegative();

export const Profile = z.strictObject({
  baseUrl: BaseUrl,
  /** The endpoint's name for the model, if that is not the profile's name. */
  model: z.string().min(1).optional(),
  keyVariable: z.string().optional(),
  ...ReplySettings.shape,
  timeoutSeconds: z.number().positive().max(86_400).optional(),
  prices: z.strictObject({ input: Price, cached: Price.optional(), output: Price }).optional(),
  extra: z.record(z.string(), z.unknown()).optional(),
});
export type Profile = z.infer<typeof Profile>;

const ProfileFile = z.strictObject({ profiles: z.record(z.string(), Profile).default({}) });

export const profilesPath = () =>
  process.env.RETAC_MODELS ?? join(envPaths('retac', { suffix: '' }).config, 'models.json');

export function readProfiles(file = profilesPath()) {
  const json = existsSync(file) ? readJson(file) : undefined;
  const { profiles } = parseInput(ProfileFile, json ?? {}, file, 'docs/models.md lists the fields.');
  return new Map(Object.entries(profiles));
}

/** Sets these fields of a profile, and keeps the rest of the file, comments too. */
export function saveProfile(name: string, fields: Partial<Profile>, file = profilesPath()) {
  readProfiles(file);
  let text = existsSync(file) ? readText(file) : '{}\n';
  for (const [field, value] of Object.entries(fields)) {
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    text = applyEdits(text, modify(text, ['profiles', name, field], value, { formattingOptions }));
  }
  writeWhole(file, text);
}
