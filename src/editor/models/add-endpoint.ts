// Address, key, model, check. Nothing is stored until the last step.
import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import { unique } from '../../lists';
import { sameAddress } from '../../models/directory';
import { Endpoint } from '../../models/endpoint/endpoint';
import { isLocalName } from '../../models/local';
import { probe } from '../../models/probe';
import { BaseUrl, readProfiles, saveProfile } from '../../models/profiles';
import { RULES } from '../../models/names';
import { notify } from '../commands/notices';
import { newList, askText, pickOrType } from '../commands/dialogs';
import { hostFor, secretFor } from '../host';
import { plainNotice, type Workbench } from '../workbench';

const WELL_KNOWN = [
  { value: 'https://api.openai.com/v1', description: 'OpenAI' },
  { value: 'https://generativelanguage.googleapis.com/v1beta/openai', description: 'Gemini' },
  { value: 'https://openrouter.ai/api/v1', description: 'OpenRouter' },
  { value: 'http://localhost:8000/v1', description: 'vLLM' },
  { value: 'http://localhost:11434/v1', description: 'Ollama' },
  { value: 'http://localhost:1234/v1', description: 'LM Studio' },
];

const KEY_REMEDY = 'Enter another key.';

/** Returns the name of the saved profile. */
export async function addEndpoint(workbench: Workbench) {
  const baseUrl = await askAddress();
  if (baseUrl === undefined) return undefined;
  const known = await hostFor(workbench, '.').models.keyFor(baseUrl);

  for (let refusal: string | undefined; ;) {
    const typed = await askKey(baseUrl, known !== undefined, refusal);
    if (typed === undefined) return undefined;
    const apiKey = typed || known;
    try {
      const endpoint = new Endpoint({ baseUrl, apiKey, keyRemedy: KEY_REMEDY });
      const checked = await pickAndCheck(endpoint, baseUrl);
      if (!checked) return undefined;
      const name = profileName(baseUrl, checked.model);
      saveProfile(name, { baseUrl, model: checked.model });
      if (typed) await workbench.context.secrets.store(secretFor(baseUrl), typed);
      notify('info', `${checked.finding} Saved as the profile "${name}".`);
      return name;
    } catch (error) {
      if (!isAboutKey(error)) throw error;
      refusal = messageOf(error);
    }
  }
}

const isAboutKey = (error: unknown) => messageOf(error).endsWith(KEY_REMEDY);

async function askAddress() {
  const saved = unique([...readProfiles().values()].map(({ baseUrl }) => baseUrl));
  const address = await pickOrType({
    title: 'Endpoint (1/3): address',
    placeholder: 'Type an address, such as http://localhost:8000/v1, or pick one',
    suggestions: [
      ...saved.map((value) => ({ value, description: 'Saved' })),
      ...WELL_KNOWN.filter(({ value }) => !saved.some((one) => sameAddress(one, value))),
    ],
    faultIn(text) {
      if (!BaseUrl.safeParse(text).success) return 'An address begins with http:// or https://';
      const { username, password } = new URL(text);
      return username || password ? 'Leave the key out of the address: it is asked for next' : undefined;
    },
  });
  return address?.replace(/(\/chat\/completions)?\/*$/, '');
}

async function askKey(baseUrl: string, hasOne: boolean, refusal: string | undefined) {
  const key = await askText({
    title: 'Endpoint (2/3): key',
    prompt: plainNotice(refusal ?? `It is kept in VS Code's secret storage, and sent only to ${baseUrl}.`),
    placeHolder: hasOne ? 'Leave it empty to keep the present key' : 'Leave it empty if the server needs none',
    password: true,
    validateInput: (text) => (/^[ -~]*$/.test(text.trim()) ? undefined : 'A key has only plain ASCII characters.'),
  });
  return key?.trim();
}

/** Throws if the key is refused; any other fault is put to the user. */
async function pickAndCheck(endpoint: Endpoint, baseUrl: string) {
  const listing = await attempt(`Listing the models at ${baseUrl}`, (signal) => endpoint.listModels(signal));
  if (!listing) return undefined;
  if (listing.fault) notify('warning', listing.fault);
  for (;;) {
    const model = await pickOrType({
      title: 'Endpoint (3/3): model',
      placeholder: listing.value?.length ? 'Pick a vision model, or type its name' : "Type the model's name",
      suggestions: (listing.value ?? []).map((value) => ({ value })),
    });
    if (model === undefined) return undefined;
    const check = await attempt(`Showing ${model} a picture`, (signal) => probe(endpoint, model, signal));
    if (!check) return undefined;
    if (check.value?.sees) return { model, finding: check.value.finding };
    const answer = await vscode.window.showWarningMessage(
      `${model} did not pass the check.`,
      { modal: true, detail: check.fault ?? check.value?.finding },
      'Pick Another',
      'Save Anyway',
    );
    if (answer === undefined) return undefined;
    if (answer === 'Save Anyway') return { model, finding: `${model} did not pass the check.` };
  }
}

/** Waits in the quick input, where Escape cancels it and gives undefined. */
async function attempt<T>(
  placeholder: string,
  request: (signal: AbortSignal) => Promise<T>,
): Promise<{ value?: T; fault?: string } | undefined> {
  const waiting = newList({
    title: 'Endpoint',
    placeholder,
    busy: true,
  });
  const cancel = new AbortController();
  waiting.onDidHide(() => cancel.abort());
  waiting.show();
  try {
    return { value: await request(cancel.signal) };
  } catch (error) {
    if (isAboutKey(error)) throw error;
    return cancel.signal.aborted ? undefined : { fault: messageOf(error) };
  } finally {
    waiting.dispose();
  }
}

/** The profile that this model already has, or else a name that nothing has. Runs find their endpoint by it. */
function profileName(baseUrl: string, model: string) {
  const profiles = readProfiles();
  for (const [name, profile] of profiles)
    if (sameAddress(profile.baseUrl, baseUrl) && (profile.model ?? name) === model) return name;
  const isFree = (name: string) => !profiles.has(name) && name !== RULES && !isLocalName(name);
  return [model, `${model}@${new URL(baseUrl).host}`].find(isFree) ?? `${baseUrl}/${model}`;
}
