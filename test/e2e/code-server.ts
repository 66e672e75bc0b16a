// A real VS Code (code-server) in headless Chromium, with an empty profile.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { ROOT, TOOLS } from '../support/paths';

const NODE = join(TOOLS, 'code-server/bin/node');
const ENTRY = join(TOOLS, 'code-server/share/code-server/out/node/entry.js');

const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'json.schemaDownload.enable': false,
  'git.enabled': false,
};

/** The VSIX of the current build. */
function packagedExtension() {
  const vsix = join(ROOT, 'node_modules/.cache', `${Buffer.from(ROOT).toString('hex').slice(-24)}.vsix`);
  if (!existsSync(vsix) || statSync(vsix).mtimeMs < statSync(join(ROOT, 'dist/extension.cjs')).mtimeMs) {
    mkdirSync(resolve(vsix, '..'), { recursive: true });
    execFileSync(process.execPath, ['--import', 'tsx', 'scripts/package.ts', vsix], { cwd: ROOT });
  }
  return vsix;
}

/**
 * Opens `workspace` (or no folder) with the packaged extension; with RETAC_E2E_UNPACKAGED set, with the checkout, which starts sooner.
 * `suite` is a built module that exports `run()`: VS Code runs it, and `exited` gives its exit status.
 */
export async function startEditor(
  workspace,
  {
    settings = {},
    machineSettings = {},
    env = {},
    viewport = { width: 1600, height: 950 },
    trusted = true,
    suite,
  } = {},
) {
  const profile = mkdtempSync(join(tmpdir(), 'retac-vscode-'));
  mkdirSync(join(profile, 'data/User'), { recursive: true });
  writeFileSync(join(profile, 'config.yaml'), 'auth: none\n');
  writeFileSync(
    join(profile, 'data/User/settings.json'),
    JSON.stringify({ ...QUIET, 'workbench.colorTheme': 'Dark Modern', ...settings }),
  );
  // A remote window takes settings of machine scope from here, and drops any in the user's.
  mkdirSync(join(profile, 'data/Machine'));
  writeFileSync(join(profile, 'data/Machine/settings.json'), JSON.stringify(machineSettings));
  const base = [
    ENTRY,
    '--config',
    join(profile, 'config.yaml'),
    '--user-data-dir',
    join(profile, 'data'),
    '--extensions-dir',
    join(profile, 'extensions'),
  ];
  const environment = { ...process.env, EXTENSIONS_GALLERY: '{}', RETAC_MODELS: join(profile, 'models.json'), ...env };
  const unpackaged = Boolean(process.env.RETAC_E2E_UNPACKAGED);
  if (!unpackaged) execFileSync(NODE, [...base, '--install-extension', packagedExtension()], { env: environment });

  const flags = [
    'telemetry',
    'update-check',
    'getting-started-override',
    'proxy',
    ...(trusted ? ['workspace-trust'] : []),
  ];
  const server = spawn(NODE, [...base, '--bind-addr', '127.0.0.1:0', ...flags.map((flag) => `--disable-${flag}`)], {
    env: environment,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let browser;
  const close = async () => {
    await browser?.close();
    if (server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const host = await new Promise((found, failed) => {
      server.stdout.on('data', (chunk) => {
        const address = /listening on http:\/\/([\d.:]+)/.exec(chunk);
        if (address) found(address[1]);
      });
      server.on('error', failed).on('exit', () => failed(new Error('code-server did not start.')));
    });
    browser = await chromium.launch({
      executablePath: execFileSync('which', ['chromium']).toString().trim(),
      args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
    });
    const page = await browser.newPage({ viewport });
    const remote = (path) => `vscode-remote://${host}${path}`;
    // A suite needs an extension under development; an empty one leaves the packaged extension as the one tested.
    const hostOfSuite = join(profile, 'suite');
    mkdirSync(hostOfSuite);
    writeFileSync(
      join(hostOfSuite, 'package.json'),
      JSON.stringify({
        name: 'suite',
        publisher: 'test',
        version: '0.0.0',
        engines: { vscode: '*' },
        extensionKind: ['workspace'],
      }),
    );
    const payload = [
      ...(unpackaged || suite ? [['extensionDevelopmentPath', remote(unpackaged ? ROOT : hostOfSuite)]] : []),
      ...(suite ? [['extensionTestsPath', remote(suite)]] : []),
    ];
    const log = [];
    let exit;
    const exited = new Promise((done) => (exit = done));
    await page.exposeFunction('codeAutomationExit', exit);
    await page.exposeFunction('codeAutomationLog', (_level, words) => log.push(words.join(' ')));
    await page.goto(
      `http://${host}/?${new URLSearchParams({ ...(workspace ? { folder: workspace } : { ew: 'true' }), payload: JSON.stringify(payload) })}`,
    );
    await page.locator('.monaco-workbench').waitFor();
    return { page, profile, log, exited, close, ...gestures(page) };
  } catch (error) {
    await close();
    throw error;
  }
}

function gestures(page) {
  const quickInput = page
    .locator('.quick-input-widget input[type=text], .quick-input-widget input[type=password]')
    .first();
  /** Types into the quick input, and takes the first row with `label`. Extensions register late, so it keeps asking. */
  async function choose(text, label) {
    const row = page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first();
    for (let tries = 1; ; tries++) {
      try {
        await page.keyboard.press('F1');
        await quickInput.fill(text, { timeout: 2000 });
        return await row.click({ timeout: 2000 });
      } catch (error) {
        if (tries === 15) throw error;
        await page.keyboard.press('Escape');
      }
    }
  }
  return {
    quickInput,
    command: (title) => choose(`>${title}`, title),
    openFile: (name) => choose(name, name),
    webview: page.locator('iframe.webview.ready:visible').contentFrame().locator('iframe#active-frame').contentFrame(),
  };
}
