// An evaluation with wrong answers to annotate, made by the real command against scripted servers.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { retac } from '../support/cli';
import { misreading } from '../support/misreading';
import { scriptedEndpoint } from '../support/scripted-endpoint';
import { plantedDetector, toolServer } from '../support/tool-server';

export const ANNOTATOR = 'annotator 1';

/** Each run recovers once and answers C. That is right for the last question only. */
export async function evaluateIn(workspace, failures) {
  const endpoint = await scriptedEndpoint(misreading({ seen: { table: 8, lamp: 24 }, sought: 'stool', misread: 10 }));
  const tools = await toolServer(plantedDetector({ stool: [4, 5, 10] }));
  const rows = Array.from({ length: failures + 1 }, (_, index) =>
    [
      `q${index + 1}`,
      index % 2 ? 'order' : 'first',
      'room.mp4',
      `Which appears first? (${index + 1})`,
      'table | lamp | stool',
      index < failures ? 'A' : 'C',
    ].join(),
  );
  writeFileSync(join(workspace, 'questions.csv'), ['id,task,media,question,choices,answer', ...rows].join('\n'));
  const evaluate = async (out, ...more) => {
    const model = ['--model', 'scripted', '--base-url', endpoint.url, '--tools', tools.url];
    const ended = await retac(workspace, ['eval', 'table', '--data', 'questions.csv', '--out', out, ...model, ...more]);
    if (ended.status !== 0) throw new Error(ended.stderr);
    return ended;
  };
  await evaluate('first');
  return { evaluate, close: () => [endpoint, tools].forEach((server) => server.close()) };
}

export async function openQueue(editor, way) {
  await editor.closeAll();
  await editor.command("Annotate an Evaluation's Failures");
  await editor.row(new RegExp(`^\\s*${way}`)).click();
}
