// VS Code's debugging views, as a user sees them.
export const debugViews = ({ page, webview }) => ({
  toolbar: page.locator('.debug-toolbar'),
  frames: page.locator('.debug-call-stack .stack-frame > .label'),
  reason: page.locator('.call-stack-state-message .label'),
  consoleLines: page.locator('.repl .monaco-list-row'),
  variable: (name) => page.locator(`.debug-variables .monaco-list-row[aria-label^="${name}"]`),
  /** The run editor's mark of where the debugger is. */
  cursor: webview.locator('[data-ref].cursor'),
  node: (ref) => webview.locator(`.item[data-ref="${ref}"]`),
});
