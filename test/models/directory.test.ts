import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ModelDirectory } from '../../src/models/directory';
import { readProfiles, saveProfile } from '../../src/models/profiles';
import { scratch } from '../support/environment';

const [A, B] = ['http://a.test/v1', 'http://b.test/v1'];

function fileWith(content) {
  const file = join(scratch(), 'models.json');
  writeFileSync(file, content);
  return file;
}

test.each([
  ['the usual key goes to an address given with the command', { baseUrl: A }, 'plain', [A, 'usual']],
  ['and to the usual address', { usual: A }, 'plain', [A, 'usual']],
  ["but not to a profile's other address", { usual: B }, 'keyless', [A, undefined]],
  ["a profile's key goes to its address", { usual: B }, 'keyed', [A, 'own']],
  ['and to no other', { baseUrl: B }, 'keyed', [B, 'usual']],
])('%s', async (_, { baseUrl, usual }, name, expected) => {
  const profilesFile = fileWith(
    JSON.stringify({ profiles: { keyless: { baseUrl: A }, keyed: { baseUrl: A, keyVariable: 'OWN' } } }),
  );
  const environment = { OPENAI_BASE_URL: usual, OPENAI_API_KEY: 'usual', OWN: 'own' };
  const directory = new ModelDirectory({ baseUrl, environment, profilesFile, remedies: { address: '', key: '' } });
  const connection = await directory.connection(directory.spec(name));
  expect([connection.baseUrl, connection.apiKey]).toEqual(expected);
});

test('no address is ever assumed', async () => {
  const directory = new ModelDirectory({
    environment: { OPENAI_API_KEY: 'k' },
    profilesFile: fileWith(''),
    remedies: { address: 'Give one.', key: '' },
  });
  await expect(directory.connection({ name: 'gpt' })).rejects.toThrow(
    'No endpoint is set for the model "gpt". Give one.',
  );
});

const TEXT = `{\r\n// mine\r\n"profiles": {"é": {"baseUrl": "${A}",},}}`;

test.each([Buffer.from(TEXT), Buffer.from(`\uFEFF${TEXT}`), Buffer.from(`\uFEFF${TEXT}`, 'utf16le')])(
  'profiles are read as people save them, and saving keeps comments (%#)',
  (bytes) => {
    const file = fileWith(bytes);
    saveProfile('new', { baseUrl: B }, file);
    expect(Object.fromEntries(readProfiles(file))).toEqual({ é: { baseUrl: A }, new: { baseUrl: B } });
    expect(readFileSync(file, 'utf8')).toContain('// mine');
  },
);

test.each([
  [`{"profiles": {"p": {"baseUrl": "${A}", "temprature": 1}}}`, /profiles.p: Unrecognized key: "temprature"/],
  ['{"profiles": {"p": {"baseUrl": "localhost:8000"}}}', /p.baseUrl: expected an address/],
  ['{\n"profiles" {}}', /models.json:2: colon expected at \{/],
])('a faulty profile is named: %s', (text, message) => {
  expect(() => readProfiles(fileWith(text))).toThrow(message);
});
