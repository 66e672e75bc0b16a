import { expect, test } from 'vitest';
import { auditAnswer, auditCalculations, auditSupport, auditValue } from '../../../src/agents/retac/audit';
import { Task } from '../../../src/agents/task';

const record = { distance: 1.2649, side: 'Left', box: [1, 2], first: { 'tv.stand': 3, sink: null } };

test.each([
  ['distance', 1.26, true],
  ['distance', '1.3', true],
  ['distance', 1, true],
  ['distance', 1.27, false],
  ['side', 'left', true],
  ['side', 'right', false],
  ['box.1', 2, true],
  ['first.tv\\.stand', 3, true],
  ['first.sink', 4, false],
  ['nowhere', 1, false],
  [null, 99, true],
])('evidence that cites %s as %j stands: %s', (tool_field, value, stands) => {
  expect(auditValue({ id: 's1.1', source: 's1', tool_field, value }, record)?.action).toBe(
    stands ? undefined : 'REPERCEIVE',
  );
});

test('a failed operation is no evidence', () => {
  expect(auditValue({ id: 's1.1', source: 's1', tool_field: null, value: 1 }, { error: 'down' })).toMatchObject({
    action: 'REPLAN',
    targets: ['s1'],
  });
});

const evidence = [
  { id: 'e1', value: 8, unit: 'm', objects: ['table'] },
  { id: 'e2', value: '3', unit: 'm', objects: ['lamp'] },
  { id: 'e3', value: 50, unit: 'cm', objects: [] },
];
const claim = (id, support_ids, calculation = null) => ({ id, conclusion: '', support_ids, calculation });

test.each([
  ['subtract', ['e1', 'e2'], 5, true],
  ['subtract', ['e1', 'e2'], -5, false],
  ['divide', ['e1', 'e2'], 2.67, true],
  ['multiply', ['e1', 'z1'], 88, true],
  ['multiply', ['e1', 'z1'], 80, false],
  ['argmin', ['e1', 'e2'], 'e2', true],
  ['argmin', ['e1', 'e2'], 'table', false],
  ['max', ['e1', 'e2'], 3, false],
  ['add', ['e1', 'e3'], 8.5, true],
  ['compare', ['e1', 'e2'], 'later', true],
])('%s of %j giving %j stands: %s', (operator, operands, result, stands) => {
  const claims = [
    claim('z1', ['e1'], { operator: 'add', operands: ['e1', 'e2'], result: 11 }),
    claim('z2', ['e1'], { operator, operands, result }),
  ];
  expect(auditCalculations({ evidence, reasoning: { claims } })?.targets).toEqual(stands ? undefined : ['z2']);
});

test('a claim rests on active evidence or an earlier claim', () => {
  const faulted = (...claims) => auditSupport({ evidence, reasoning: { claims } })?.targets;
  expect(faulted(claim('z1', ['e1']), claim('z2', ['z1']))).toBeUndefined();
  expect(faulted(claim('z1', ['z2']), claim('z2', ['e1']))).toEqual(['z1']);
  expect(faulted(claim('z1', ['s1']))).toEqual(['z1']);
});

test.each([
  ['B', 'B'],
  ['(b)', 'B'],
  ['B. lamp', 'B'],
  ['C', null],
  ['A lamp', null],
  ['Both', null],
])('the candidate %j is the answer %j', (candidate_answer, answer) => {
  const task = new Task({ question: '?', choices: ['table', 'lamp'], sampling: { frames: [] } });
  expect(task.answerIn(candidate_answer)).toBe(answer);
  expect(auditAnswer({ candidate_answer }, task)?.action).toBe(answer ? undefined : 'REREASON');
});
