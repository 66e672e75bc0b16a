import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { expect, test } from 'vitest';
import { Profile } from '../src/models/profiles';
import { retac } from './support/cli';
import { ROOT, scratch } from './support/environment';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const PAGES = [
  'README.md',
  'ARCHITECTURE.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

test("the command page's examples run", async () => {
  const folder = scratch();
  cpSync(join(ROOT, 'media/sample'), join(folder, 'media/sample'), { recursive: true });
  const examples = read('docs/commands.md').match(/(?<=^retac ).*/gm);
  expect(examples.length).toBeGreaterThan(3);
  for (const example of examples) {
    const { status, stderr } = await retac(folder, parseArgsStringToArgv(example));
    expect(status, `${example}\n${stderr}`).toBe(0);
  }
}, 600_000);

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const targets = read(page).match(/(?<=\]\()(?!https?:)[^)#]+/g) ?? [];
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
});

test('the model page names every field of a profile', () => {
  expect(Object.keys(Profile.shape).filter((field) => !read('docs/models.md').includes(`\`${field}\``))).toEqual([]);
});
