// Every action of the editor on a usual workspace and on one ten times as large, in a real VS Code with the packaged
// extension. RETAC_BENCH_PARTS names some of the parts.
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../src/lists';
import { ANNOTATOR } from '../e2e/annotation-support';
import { partsOf } from '../e2e/commands-support';
import { startRunEditor } from '../e2e/run-editor-driver';
import { evaluating } from './editor/evaluating';
import { exchanging, rerunning } from './editor/commands';
import { editing, looking, opening } from './editor/run';
import { scaledAgent } from './editor/scaled-agent';
import { coding, starting } from './editor/starting';
import { activating, stepping } from './editor/window';
import { printTimes, stopwatchOn } from './stopwatch';

const PARTS = { opening, looking, editing, stepping, rerunning, exchanging, evaluating, starting, coding, activating };
const wanted = process.env.RETAC_BENCH_PARTS?.split(',') ?? Object.keys(PARTS);

async function* measure(scale) {
  const agent = await scaledAgent(scale);
  const editor = await startRunEditor({
    env: { OPENAI_BASE_URL: agent.endpoint.url },
    settings: { 'retac.annotator': ANNOTATOR, 'files.autoSave': 'off' },
    machineSettings: { 'retac.tools': agent.tools.url },
  });
  try {
    const { workspace } = editor;
    // A `.retac` folder would activate the extension before the first run is opened.
    const aside = join(editor.profile, 'aside');
    mkdirSync(aside);
    copyFileSync(join(workspace, 'room.mp4'), join(aside, 'room.mp4'));
    await agent.run(aside, 'run.retac');
    let copies = 0;
    /** A new copy of the run, by its name. */
    function fresh(name = `copy-${++copies}.retac`) {
      copyFileSync(join(aside, 'run.retac'), join(workspace, name));
      return name;
    }
    const bench = { ...editor, ...(await stopwatchOn(editor)), ui: partsOf(editor), agent, scale, fresh };
    for (const name of wanted) yield* PARTS[name](bench);
  } finally {
    await editor.close();
    agent.close();
  }
}

export default async function bench() {
  const rows = [];
  for (const scale of [1, 10]) for await (const row of measure(scale)) rows.push(row);
  const byAction = [...groupBy(rows, ([action]) => action).values()];
  printTimes(
    byAction.map(([usual, large]) => [...usual, large[2]]),
    ['Usual', 'Ten times that'],
  );
}
