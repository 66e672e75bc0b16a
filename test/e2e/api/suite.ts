// Runs inside VS Code's extension host, in an empty folder, with RETAC_MODELS naming a scratch file.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { readRun } from '../../../src/storage/run-reader';
import { sighting } from '../../support/misreading';
import { scriptedEndpoint } from '../../support/scripted-endpoint';

const execute = vscode.commands.executeCommand;

async function until(what, holds) {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 600, `Gave up waiting until ${what}.`);
    await sleep(50);
  }
}

const isOpen = (file) =>
  vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .some(({ input }) => input?.viewType === 'retac.run' && input.uri.fsPath === vscode.Uri.file(file).fsPath);

const seenAtOnce = () => ({
  requirements: [{ id: 'r1', description: 'When the tv first appears', status: 'SUPPORTED', reason: 'In plain view.' }],
  evidence: [{ id: 'e1', ...sighting('r1', 'tv', 1) }],
  candidate_answer: 'B',
});

const CASES = {
  async 'every declared command is registered'({ extension }) {
    const registered = await vscode.commands.getCommands();
    const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((command) => !registered.includes(command)),
      [],
    );
  },

  async 'the sample opens, and opening it again keeps what was added'(shared) {
    const file = await execute('retac.openSample');
    await until('the sample is open', () => isOpen(file));
    shared.video = join(dirname(file), 'room.mp4');
    assert.ok(existsSync(shared.video) && existsSync(join(dirname(file), 'scripted.retac')));
    const { branch } = await execute('retac.retake', { file, node: 'reasoning' });
    await execute('retac.openSample');
    assert.deepEqual([...readRun(file).branches.keys()], ['main', branch]);
  },

  async 'a question is asked with no dialog, by the settings that it leaves out'(shared) {
    const { endpoint, video } = shared;
    await vscode.workspace.getConfiguration('retac').update('frames', 4, true);
    const asking = { media: [video], question: 'Which is larger?', choices: ['clock', 'tv'] };
    await assert.rejects(execute('retac.ask', asking), /built-in rules answer only/);
    await assert.rejects(execute('retac.ask', { ...asking, media: [] }), /cannot be asked: media/);

    const { file, status, answer } = await execute('retac.ask', { ...asking, options: { model: 'scripted' } });
    assert.deepEqual([status, answer], ['DIRECT', 'B']);
    assert.deepEqual(endpoint.calls.splice(0)[0].frames, [1, 2, 3, 4]);
    await until('the run is open', () => isOpen(file));
    shared.file = file;
  },

  async 'an edited prompt is sent on a rerun'({ endpoint, file }) {
    const prompt = await execute('retac.editPrompt', { file, node: 'native' });
    assert.match(readFileSync(prompt, 'utf8'), /\{\{ question \}\}/);
    const document = await vscode.workspace.openTextDocument(prompt);
    const edit = new vscode.WorkspaceEdit();
    edit.insert(document.uri, new vscode.Position(0, 0), 'Mind the {{ frame_count }} frames. ');
    await vscode.workspace.applyEdit(edit);
    const { branch } = await execute('retac.rerun', { file });
    assert.equal(readRun(file).branches.get(branch).label, 'new native prompt');
    assert.match(endpoint.calls.splice(0)[0].prompt, /^Mind the 4 frames\./);
  },
};

export async function run() {
  const extension = vscode.extensions.getExtension('retac-debugger.retac-debugger');
  await extension.activate();
  const endpoint = await scriptedEndpoint(seenAtOnce);
  writeFileSync(process.env.RETAC_MODELS, JSON.stringify({ profiles: { scripted: { baseUrl: endpoint.url } } }));
  const shared = { extension, endpoint };
  const faults = [];
  for (const [name, check] of Object.entries(CASES)) {
    await check(shared).then(
      () => console.log(`passed: ${name}`),
      (error) => faults.push(`failed: ${name}\n${error.stack}`),
    );
  }
  endpoint.close();
  if (faults.length > 0) throw new Error(faults.join('\n'));
}
