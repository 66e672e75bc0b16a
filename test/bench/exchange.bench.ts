// Exports and imports as whole commands, on a usual input and one ten times as large.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { choices, retac } from '../support/cli';
import { misreading } from '../support/misreading';
import { SAMPLE_VIDEO } from '../support/paths';
import { scriptedEndpoint } from '../support/scripted-endpoint';
import { plantedDetector, toolServer } from '../support/tool-server';
import { span, traceOf } from '../support/traces';

const TIMES = 3;

/** Model calls with prompts of 8 kB, each followed by a tool. */
const longTrace = (length) =>
  traceOf(
    ...Array.from({ length }, (_, index) =>
      span(index + 1, `step ${index % 2}`, {
        'openinference.span.kind': index % 2 ? 'TOOL' : 'LLM',
        'llm.input_messages.0.message.content': index % 2 ? '' : `Step ${index}. `.repeat(800),
        'output.value': { result: `Result ${index}` },
      }),
    ),
  );

async function median(work) {
  const taken = [];
  while (taken.length < TIMES) {
    const start = performance.now();
    await work();
    taken.push(performance.now() - start);
  }
  return taken.sort((a, b) => a - b)[TIMES >> 1].toFixed(0);
}

export default async function bench() {
  const folder = mkdtempSync(join(tmpdir(), 'retac-bench-'));
  const endpoint = await scriptedEndpoint(misreading({ seen: { table: 8, lamp: 24 }, sought: 'stool', misread: 10 }));
  const tools = await toolServer(plantedDetector({ stool: [4] }));
  async function command(...args) {
    const { status, stderr } = await retac(folder, args, { OPENAI_BASE_URL: endpoint.url });
    if (status) throw new Error(stderr);
  }
  const row = async (what, file, ...args) => {
    const ms = await median(() => command(...args));
    console.log(`| ${what} | ${(statSync(join(folder, file)).size / 1e6).toFixed(1)} | ${ms} |`);
  };
  try {
    console.log('| Command | File (MB) | Milliseconds |\n| --- | --- | --- |');
    console.log(`| \`node -e 0\` | | ${await median(() => execFileSync(process.execPath, ['-e', '0']))} |`);
    for (const frames of ['32', '320']) {
      const asking = ['--question', 'Which appears first?', ...choices('table', 'lamp', 'stool'), '--frames', frames];
      await command(
        'run',
        SAMPLE_VIDEO,
        ...asking,
        '--model',
        'scripted',
        '--tools',
        tools.url,
        '--out',
        `${frames}.retac`,
      );
      for (const [format, file] of [
        ['bundle', 'a.zip'],
        ['otlp', 'a.json'],
        ['otlp', 'a.pb'],
        ['html', 'a.html'],
      ]) {
        const exporting = ['export', `${frames}.retac`, '--format', format, '--out', file, '--force'];
        await row(`\`export\` to ${file}, ${frames} frames`, file, ...exporting);
        if (format !== 'html') await row(`\`import\` of that`, file, 'import', file);
      }
    }
    for (const length of [200, 2000]) {
      writeFileSync(join(folder, 'long.json'), JSON.stringify(longTrace(length)));
      await row(`\`import\`, ${length} spans`, 'long.json', 'import', 'long.json');
    }
  } finally {
    for (const server of [endpoint, tools]) server.close();
    rmSync(folder, { recursive: true });
  }
}
