import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { redactor } from '../../src/exchange/redact';
import { ROOT } from '../support/paths';

const redact = redactor({ LAB_API_KEY: 'a1b2c3d4e5 ', OPENAI_API_KEY: 'EMPTY', EDITOR: 'reasoning' });

test.each([
  ['/home/ada/clips/room.mp4 does not exist.', '…/room.mp4 does not exist.'],
  ['Cannot read /Users/ada/My Lab Notes/第二/room.mp4: no such file', 'Cannot read …/room.mp4: no such file'],
  ["copy /home/o'neil/a.gguf to /mnt/big/b.gguf", 'copy …/a.gguf to …/b.gguf'],
  ['in /home/ada', 'in ~'],
  [String.raw`C:\Users\Ada Byron\clips\room.mp4 is empty`, '…/room.mp4 is empty'],
  [String.raw`{"error": "D:\\lab\\x.py failed"}`, '{"error": "…/x.py failed"}'],
  [String.raw`{"error": "first\n/tmp/ada/x.py"}`, String.raw`{"error": "first\n…/x.py"}`],
  [String.raw`\\nas\lab\room.mp4`, '…/room.mp4'],
  ['File "/opt/venv/lib/tool.py", line 3', 'File "…/tool.py", line 3'],
  ['at file:///home/ada/tool.mjs:3:1', 'at …/tool.mjs:3:1'],
  ['local:~/models/q.gguf and ../../ada/b.mp4', 'local:…/q.gguf and …/b.mp4'],
  [`spawn ${join(ROOT, 'tool')} ENOENT`, 'spawn …/tool ENOENT'],
  ['the key a1b2c3d4e5 is wrong', 'the key [key] is wrong'],
  ['sk-proj-abcdefghijklmnop1234, hf_abcdefghijklmnopqrstuv', '[key], [key]'],
  ["{'Authorization': 'Bearer abc.def.ghijklmnop'}", "{'Authorization': 'Bearer [key]'}"],
  ['https://ada:hunter2@lab.test/v1?api-key=abc&x=1', 'https://[key]@lab.test/v1?api-key=[key]&x=1'],
  ['tool --api-key 0123456789abcdef', 'tool --api-key [key]'],
])('%s', (text, expected) => {
  expect(redact(text)).toBe(expected);
  expect(redact(expected)).toBe(expected);
});

test('fields are redacted by name, and names by content', () => {
  expect(redact({ 'http.api_key': 'x', key: 'x', '/tmp/ada/a': [1, null] })).toEqual({
    'http.api_key': '[key]',
    key: 'x',
    '…/a': [1, null],
  });
});

test('ordinary text is left alone', () => {
  const texts = [
    'EMPTY reasoning, and/or 3/4 m/s, evidence/s1.1, task-oriented-reasoning-step',
    'POST /api/tasks to https://lab.test/data/home/x',
    String.raw`{"plan": "A:\nfirst\nsecond", "code": "x.split(/\\s+/)", "tex": "\\frac\\alpha"}`,
    'the password requirements',
  ];
  const run = readFileSync(join(ROOT, 'test/fixtures/format-1.retac'), 'utf8').trim().split('\n').slice(1);
  for (const value of [...texts, ...run.map((line) => JSON.parse(line))]) expect(redact(value)).toEqual(value);
});
