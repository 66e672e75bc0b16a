import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../../support/environment';
import { startEditor } from '../code-server';
import { bundleSuite } from './bundle';

test('the API suite passes in code-server', async () => {
  const editor = await startEditor(scratch(), { suite: bundleSuite(scratch()) });
  onTestFinished(editor.close);
  expect(await editor.exited, editor.log.join('\n')).toBe(0);
  expect(editor.log.join('\n')).toContain('passed: ');
});
