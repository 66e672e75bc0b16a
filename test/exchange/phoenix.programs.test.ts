import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { Labels } from '../../src/annotation/labels';
import { sum } from '../../src/lists';
import { desk } from '../support/desk';
import { scratch } from '../support/environment';
import { ADA, FIRST_ERROR, opened } from './support';

test('a real Phoenix shows an exported run with its frames, tokens and labels', async () => {
  const { host, file, ask } = await desk();
  const { view } = await ask();
  new Labels(host).add(ADA, { ...opened(file), node: 'evidence/s1.1@0' }, FIRST_ERROR);

  const session = [process.execPath, '--import', 'tsx', join(import.meta.dirname, 'phoenix-session.ts')];
  const { stdout } = await promisify(execFile)(
    'unshare',
    ['--map-root-user', '--net', ...session, host.folder, file, scratch()],
    { maxBuffer: 2 ** 28 },
  );
  const { spans, width, text } = JSON.parse(stdout);
  const named = (name) => spans.find((span) => span.name === name);
  expect(spans).toHaveLength(view.nodes.length + 2);
  expect(spans.filter((span) => span.span_kind === 'LLM')).toHaveLength(view.cost.total.calls);
  expect(sum(spans.map(({ attributes }) => attributes['llm.token_count.prompt'] ?? 0))).toBe(
    view.cost.total.inputTokens,
  );
  expect(named('label: first-error')).toMatchObject({
    parent_id: named('evidence/s1.1').context.span_id,
    attributes: { 'output.value': 'ada: first-error, perception\nMisread.' },
  });
  expect(width).toBe(640);
  expect(text).toContain('label: first-error');
  expect(text).toContain(named('native').attributes['llm.token_count.total'].toLocaleString('en-US'));
});
