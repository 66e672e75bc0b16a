// Real commands on a table whose every question takes seven calls, for tests that kill them.
import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readRun } from '../../../src/storage/run-reader';
import { retac } from '../../support/cli';
import { ROOT, scratch } from '../../support/environment';
import { earliest, sighting } from '../../support/misreading';
import { scriptedEndpoint, verdicts } from '../../support/scripted-endpoint';
import { linesIn, rowsOf, writeLines } from './rows';

const STEP = { id: 's1', operation: 'inspect_frames', arguments: {}, targets: ['r1'], expected_output: 'The table' };
const ROLES = {
  native: () => ({
    requirements: [{ id: 'r1', description: 'When the table first appears', status: 'UNRESOLVED', reason: 'Unclear.' }],
    evidence: [],
    candidate_answer: null,
  }),
  planner: () => ({ added_requirements: [], steps: [STEP] }),
  perceiver: () => ({ evidence: [sighting('r1', 'table', 1, { tool_field: null })], unresolved: [], conflicts: [] }),
  reasoner: earliest,
};
export const CALLS_EACH = 7;

/** `onCall(count, call)` is awaited before each reply, and may give another. */
export async function commandsFor(size, onCall = () => undefined) {
  const folder = scratch();
  const out = join(folder, 'out');
  const endpoint = await scriptedEndpoint(
    async (call) => (await onCall(endpoint.calls.length, call)) ?? (ROLES[call.role] ?? verdicts)(call),
  );
  onTestFinished(endpoint.close);
  copyFileSync(join(ROOT, 'media/icon.png'), join(folder, 'scene.png'));
  writeLines(join(folder, 'table.jsonl'), rowsOf(size, 'scene.png'));
  function command(args, env, under) {
    const running = retac(folder, args, env, under);
    onTestFinished(() => void running.child.kill('SIGKILL'));
    return running;
  }
  return {
    folder,
    endpoint,
    command,
    evaluating: (...more) =>
      command(['eval', 'table', '--data', 'table.jsonl', '--out', 'out', '--model', 'scripted', ...more]),
    /** Each question has one outcome, and each of its calls was answered, and recorded, once. */
    expectEachOnce() {
      const lines = linesIn(out);
      expect([lines.length, new Set(lines.map(({ question }) => question)).size]).toEqual([size, size]);
      expect(new Set(lines.map(({ status }) => status))).toEqual(new Set(['VERIFIED']));
      const runs = readdirSync(join(out, 'runs')).filter((name) => name.endsWith('.retac'));
      const tries = runs.flatMap((name) =>
        [...readRun(join(out, 'runs', name)).calls.values()].flatMap((call) => call.tries),
      );
      expect(tries.filter(({ outcome }) => outcome === 'accepted')).toHaveLength(size * CALLS_EACH);
    },
  };
}
