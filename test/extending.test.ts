// The examples of docs/extending.md, as they are written there.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENTS } from '../src/agents/registry';
import { desk } from './support/desk';
import { ROOT, scratch } from './support/environment';

/** Each example is saved outside the sources, and imports what it would from the place that it names. */
function saveExamples(folder) {
  const page = readFileSync(join(ROOT, 'docs/extending.md'), 'utf8');
  const examples = new Map(
    [...page.matchAll(/```ts\n\/\/ (\S+)\.ts\n([^]*?)```/g)].map(([, path, code]) => [path, code]),
  );
  for (const [path, code] of examples) {
    const located = code.replace(/from '(.+)'/g, (_, name) => {
      const source = name.startsWith('.') ? join(dirname(path), name) : `node_modules/${name}`;
      return `from ${JSON.stringify(examples.has(source) ? join(folder, basename(source)) : join(ROOT, source))}`;
    });
    writeFileSync(join(folder, `${basename(path)}.ts`), located);
  }
}

test('the new agent answers with the new operation, and can be previewed and edited', async () => {
  const folder = scratch();
  saveExamples(folder);
  AGENTS.push((await import(join(folder, 'counter.ts'))).counterAgent);
  const at = await desk({ script: () => ({ object: 'stool', frame_id: 4 }), sightings: { stool: [4, 4, 5] } });

  const run = await at.ask({ agent: 'counter', question: 'How many stools?', choices: [] });
  expect([run.status, run.answer, run.node('record/n').summary]).toEqual(['ANSWERED', '2', '2 boxes']);
  const edits = [{ node: 'look', path: 'frame_id', value: 5 }];
  expect((await at.preview({ edits })).willRun.map(({ node }) => node)).toEqual(['record/n@0']);
  expect((await at.change({ edits })).answer).toBe('1');
  expect([at.endpoint.takeRoles(), at.server.calls.length]).toEqual([['looker'], 1]);
});
