import { setTimeout as pause } from 'node:timers/promises';

// In VS Code's window and every page: the time of the last input, and of the paint that first shows `awaited`. A new
// page awaits `opened`. A string, since tsx's helpers do not exist in the page.
const script = (opened) => `
  window.awaited = window === top ? undefined : { selector: ${JSON.stringify(opened)}, text: '' };
  function look() {
    const { selector, text } = window.awaited ?? {};
    if (!selector || ![...document.querySelectorAll(selector)].some((one) => one.textContent.includes(text))) return;
    window.awaited = undefined;
    requestAnimationFrame(() => setTimeout(() => (window.painted = Date.now())));
  }
  // VS Code replaces a frame's first document with the page.
  const waiting = setInterval(() => {
    if (!document.querySelector('#root, .monaco-workbench')) return;
    clearInterval(waiting);
    // VS Code repeats a page's keys in its window, later.
    for (const type of ['keydown', 'pointerup'])
      addEventListener(type, ({ isTrusted }) => isTrusted && (window.acted = Date.now()), true);
    new MutationObserver(look).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    look();
  }, 10);
  setTimeout(() => clearInterval(waiting), 10_000);`;

const paintedIn = (place) =>
  place.locator('body').evaluate(async () => {
    for (let waited = 0; !window.painted; waited += 20) {
      if (waited > 60_000) throw new Error(`Never shown: ${JSON.stringify(window.awaited)}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    return window.painted;
  });

const actedIn = (place) => place.locator('body').evaluate(() => window.acted ?? 0);

/** Milliseconds from a key or a click to the frame that shows its result. */
export async function stopwatchOn({ page, webview }, opened = '.item') {
  await page.addInitScript(script(opened));
  await page.evaluate(`{${script(opened)}}`);

  /** Each sign is `[place, selector, text]`. `from` is where the last input of `act` goes. */
  async function watching(act, from, signs) {
    for (const [place, selector, text = ''] of signs) {
      const awaited = { selector, text };
      await place
        .locator('body')
        .evaluate((_, awaited) => void Object.assign(window, { awaited, painted: 0 }), awaited);
    }
    await act();
    const times = [];
    for (const [place] of signs) times.push(await paintedIn(place));
    const acted = Math.max(...(await Promise.all(from.map(actedIn))));
    return times.map((time) => time - acted);
  }

  return {
    watching,
    /** Until the page shows `text` in `selector`. */
    reacting: async (act, ...sign) => (await watching(act, [page, webview], [[webview, ...sign]]))[0],
    /** Until VS Code's own window does. */
    showing: async (act, ...sign) => (await watching(act, [page], [[page, ...sign]]))[0],
    /** Until a new page shows `opened`. */
    async opening(act) {
      await act();
      // Looking for the webview takes the processor too, so it waits until the page should be there.
      await pause(2000);
      await webview.locator(opened).first().waitFor();
      return (await paintedIn(webview)) - (await actedIn(page));
    },
  };
}

export async function repeated(measure, repeats = 7) {
  const times = [];
  while (times.length < repeats) times.push(await measure(times.length));
  return times;
}

function spread(times) {
  const sorted = times.toSorted((a, b) => a - b);
  return sorted.length > 1 ? `${sorted[sorted.length >> 1]} (${sorted.at(-1)})` : `${sorted[0]} †`;
}

/** Each row is an action, its target, and its times in each of `columns`. */
export function printTimes(rows, columns = ['Milliseconds']) {
  const print = (...cells) => console.log(`| ${cells.join(' | ')} |`);
  console.log('The median, and in brackets the slowest. † is one sample.\n');
  print('Action', 'Target', ...columns);
  print('---', '---', ...columns.map(() => '---'));
  for (const [action, target, ...all] of rows) print(action, target, ...all.map(spread));
}
