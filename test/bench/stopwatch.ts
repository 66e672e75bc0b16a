// In every frame: the time of the last input, and of the paint that first shows `awaited`. A string, since tsx's
// helpers do not exist in the page.
export const STOPWATCH = `
  window.awaited = { selector: '.item', text: '' };
  function look() {
    const { selector, text } = window.awaited ?? {};
    if (!selector || !document.querySelector(selector)?.textContent.includes(text)) return;
    window.awaited = undefined;
    requestAnimationFrame(() => setTimeout(() => (window.painted = Date.now())));
  }
  // VS Code replaces the frame's first document with the page.
  const waiting = setInterval(() => {
    if (!document.getElementById('root')) return;
    clearInterval(waiting);
    for (const type of ['keydown', 'pointerup']) addEventListener(type, () => (window.acted = Date.now()), true);
    new MutationObserver(look).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    look();
  }, 10);
  setTimeout(() => clearInterval(waiting), 10_000);`;

export function stopwatchOn(webview) {
  const body = webview.locator('body');
  const painted = () =>
    body.evaluate(async () => {
      for (let waited = 0; !window.painted; waited += 20) {
        if (waited > 5000) throw new Error(`Never shown: ${JSON.stringify(window.awaited)}`);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
      return window.painted;
    });

  async function reacting(act, selector, text = '') {
    await body.evaluate((_, awaited) => Object.assign(window, { awaited, painted: undefined }) && 0, {
      selector,
      text,
    });
    await act();
    return (await painted()) - (await body.evaluate(() => window.acted));
  }

  return { painted, reacting };
}

/** Each row is an action, its target and its times. */
export function printTimes(rows) {
  console.log('| Action | Target, ms | Median, ms | Slowest, ms |\n|---|---|---|---|');
  for (const [action, target, times] of rows) {
    const sorted = times.toSorted((a, b) => a - b);
    console.log(`| ${action} | ${target} | ${sorted[sorted.length >> 1]} | ${sorted.at(-1)} |`);
  }
}
