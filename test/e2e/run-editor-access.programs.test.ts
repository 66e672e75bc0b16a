import { describe, expect, test } from 'vitest';
import {
  button,
  editor,
  field,
  fill,
  holds,
  moveTvFirst,
  node,
  openSample,
  page,
  press,
  recomputeTo,
  sees,
  seriousFaults,
  shareEditor,
  soon,
  tab,
  webview,
} from './run-editor-steps';

describe('for every eye and pane', () => {
  shareEditor();

  test.each([
    ['Light Modern', 'vscode-light'],
    ['Dark High Contrast', 'vscode-high-contrast'],
    ['Light High Contrast', 'vscode-high-contrast-light'],
    ['Dark Modern', 'vscode-dark'],
  ])('axe finds no serious fault in %s', async (theme, kind) => {
    editor.copy('rules', 'rival.retac');
    await openSample('scripted');
    await editor.useTheme(theme, kind);
    const faults = await seriousFaults();
    await node('check/perception@0').click();
    await field('diagnosis').waitFor();
    await tab('Verdicts').click();
    faults.push(...(await seriousFaults()));
    await node('evidence/s1.1@1').click();
    await fill('value', '1');
    await sees('.forecast', 'Reruns');
    await button('Compare').click();
    await editor.row('rival.retac').click();
    await webview.locator('.comparison').waitFor();
    for (const name of ['Diff', 'Request']) {
      await tab(name).click();
      faults.push(...(await seriousFaults()));
    }
    expect([...new Set(faults)]).toEqual([]);
  });

  test('an edit can be made in a pane 500 pixels wide', async () => {
    await openSample('rules');
    await editor.command('View: Close Primary Side Bar');
    await page.setViewportSize({ width: 548, height: 950 });
    await soon(() => webview.locator('body').evaluate((body) => body.scrollWidth)).toBeLessThanOrEqual(500);
    await fill('Search nodes', 'evidence/s3.1');
    await press('Enter');
    await tab('Inspector').click();
    await moveTvFirst();
    await recomputeTo('C tv');
    expect(await seriousFaults()).toEqual([]);
  });
});

describe('in an untrusted workspace', () => {
  shareEditor({ trusted: false, settings: { 'security.workspace.trust.startupPrompt': 'never' } });

  test('a run can be read, and not changed', async () => {
    await openSample('rules');
    await sees('.notices', 'read-only');
    await sees('.reel .notice', 'untrusted');
    await node('evidence/s3.1@0').click();
    await holds('value', '27');
    expect(await field('value').isEditable()).toBe(false);
    for (const name of ['Rerun', 'Ask again']) expect(await button(name).isDisabled()).toBe(true);
  });
});
