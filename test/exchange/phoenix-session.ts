// Starts Phoenix, sends it a run with the real command, and prints what it then holds and shows.
// Phoenix's gRPC port binds every interface, so this is run in a namespace that has only loopback.
import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import pRetry from 'p-retry';
import { chromium } from 'playwright-core';
import { retac } from '../support/cli';
import { TOOLS } from '../support/paths';

const [folder, run, home] = process.argv.slice(2);
const ORIGIN = 'http://127.0.0.1:6006';
const patiently = (work) => pRetry(work, { retries: 480, minTimeout: 250, factor: 1 });
const get = async (path) => {
  const response = await fetch(ORIGIN + path).catch(({ message }) => Promise.reject(new Error(message)));
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
};

execFileSync('ip', ['link', 'set', 'lo', 'up']);
const phoenix = spawn(join(TOOLS, 'phoenix/bin/phoenix'), ['serve'], {
  stdio: 'ignore',
  detached: true,
  env: {
    ...process.env,
    PHOENIX_HOST: '127.0.0.1',
    PHOENIX_PORT: '6006',
    PHOENIX_WORKING_DIR: home,
    PHOENIX_TELEMETRY_ENABLED: 'false',
    PHOENIX_ALLOW_EXTERNAL_RESOURCES: 'false',
  },
});
let browser;
try {
  await patiently(() => get('/healthz'));
  const send = () => retac(folder, ['export', run, '--format', 'otlp', '--collector', ORIGIN, '--json']);
  // Twice, since nothing may be counted again.
  const sent = await send().then(send);
  if (sent.status !== 0) throw new Error(sent.stderr);
  const spans = await patiently(async () => {
    const { data } = await (await get('/v1/projects/retac/spans?limit=1000')).json();
    if (data.length < sent.json().spans) throw new Error('Not every span is in.');
    return data;
  });

  browser = await chromium.launch({ executablePath: execFileSync('which', ['chromium']).toString().trim() });
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  await page.goto(`${ORIGIN}/redirects/spans/${spans.find(({ name }) => name === 'native').context.span_id}`);
  const pictures = page.locator('img[src^="data:image/jpeg"]');
  await pictures.nth(31).waitFor({ state: 'attached', timeout: 90_000 });
  await pictures.first().scrollIntoViewIfNeeded();
  const width = await pictures.first().evaluate((image) => image.decode().then(() => image.naturalWidth));
  if (process.env.RETAC_SCREENSHOTS)
    await page.screenshot({ path: join(process.env.RETAC_SCREENSHOTS, 'phoenix.png') });
  console.log(JSON.stringify({ spans, width, text: await page.locator('body').innerText() }));
} finally {
  await browser?.close();
  process.kill(-phoenix.pid, 'SIGKILL');
}
