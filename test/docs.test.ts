import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ROLES } from '../src/agents/retac/roles';
import { editableTaxonomy, readTaxonomy } from '../src/annotation/taxonomy';
import { program } from '../src/cli/program';
import { readProfiles, Profile } from '../src/models/profiles';
import { DetectionRecord } from '../src/operations/detection/record';
import { faultsIn } from '../src/prompts/variables';
import { targetOf } from '../src/runs/stepping/target';
import { jsonSchemaOf } from '../src/validation';
import { retac } from './support/cli';
import { ROOT, scratch } from './support/environment';
import { fallibleRetac } from './support/fallible-retac';
import { scriptedEndpoint } from './support/scripted-endpoint';
import { scriptedGca } from './support/scripted-gca';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const PAGES = [
  'README.md',
  'ARCHITECTURE.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

test("the manual's commands run, with a scripted model as its profile", async () => {
  const folder = scratch();
  cpSync(join(ROOT, 'media/sample'), join(folder, 'media/sample'), { recursive: true });
  const [forRetac, forGca] = [fallibleRetac(() => 0.5, { errorRate: 0 }), scriptedGca()];
  const endpoint = await scriptedEndpoint((call) => {
    if (call.role === 'probe') return { left_half: 'yellow', right_half: 'green' };
    return (ROLES.some(({ name }) => name === call.role) ? forRetac : forGca)(call);
  });
  onTestFinished(endpoint.close);
  const qwen = { baseUrl: endpoint.url, model: 'scripted' };
  writeFileSync(join(folder, 'models.json'), JSON.stringify({ profiles: { qwen } }));
  const examples = ['docs/manual.md', 'docs/commands.md', 'docs/operations.md'].flatMap((page) =>
    read(page).match(/(?<=^retac ).*/gm),
  );
  expect(examples.length).toBeGreaterThan(20);
  for (const example of examples) {
    const { status, stderr } = await retac(folder, parseArgsStringToArgv(example));
    expect(status, `${example}\n${stderr}`).toBe(0);
  }
}, 600_000);

const blockIn = (page, language) =>
  new RegExp(`(?<=\`\`\`${language}\\n)[^]*?(?=\`\`\`)`).exec(read(`docs/${page}.md`))[0];

test("the reference pages' example files are accepted as they stand", () => {
  const folder = scratch();
  writeFileSync(editableTaxonomy({ folder }), blockIn('annotation', 'json'));
  expect(readTaxonomy({ folder }).stages[0].categories[0].id).toBe('miscount');

  writeFileSync(join(folder, 'models.json'), blockIn('models', 'json'));
  expect([...readProfiles(join(folder, 'models.json')).keys()]).toEqual(['qwen']);

  const record = JSON.parse(blockIn('detectors', 'json'));
  expect(DetectionRecord.parse(record)).toEqual(record);

  const configurations = JSON.parse(`[${blockIn('debugging', 'jsonc')}]`);
  expect(configurations.map((one) => targetOf(one.request, one).kind)).toEqual(['saved', 'replay', 'question']);

  const { inputs } = ROLES.find(({ name }) => name === 'reasoner');
  expect(faultsIn(blockIn('prompts', 'liquid'), jsonSchemaOf(inputs, 'output'))).toEqual([]);
});

test('the examples that need a benchmark or another machine use real commands and options', () => {
  const examples = ['evaluation', 'tools'].flatMap((page) => read(`docs/${page}.md`).match(/(?<=^retac )[^#\n]*/gm));
  expect(examples.length).toBeGreaterThan(4);
  for (const example of examples) {
    const [retac, reached] = [program(), vi.fn()];
    for (const command of retac.commands) command.action(reached);
    retac.parse(parseArgsStringToArgv(example), { from: 'user' });
    expect(reached, example).toHaveBeenCalledOnce();
  }
});

test('the command page names every command', () => {
  const names = program().commands.map((command) => command.name());
  expect(names.filter((name) => !new RegExp(`\`${name}[ \`]`).test(read('docs/commands.md')))).toEqual([]);
});

const anchorsOf = (page) =>
  read(page)
    .match(/(?<=^#+ ).*/gm)
    .map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const broken = (read(page).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? []).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the model page names every field of a profile', () => {
  expect(Object.keys(Profile.shape).filter((field) => !read('docs/models.md').includes(`\`${field}\``))).toEqual([]);
});
