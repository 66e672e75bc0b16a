import * as vscode from 'vscode';

/** The toolkit adds one empty <style>, and fills it through the DOM. */
const EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='";

const ENTRIES = { run: 'webview', evaluation: 'evaluation' };

/** The webview's page. It may load the bundle, its font and local pictures, and nothing else. */
export function pageFor(webview: vscode.Webview, bundle: vscode.Uri, shown: keyof typeof ENTRIES = 'run') {
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(bundle, name)).toString();
  const nonce = crypto.randomUUID();
  const own = webview.cspSource;
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${own} ${EMPTY_STYLE}; font-src ${own}; img-src ${own}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <title>ReTAC ${shown}</title>
    <link rel="stylesheet" href="${address(`${ENTRIES[shown]}.css`)}">
    <script defer nonce="${nonce}" src="${address(`${ENTRIES[shown]}.js`)}"></script>
  </head>
  <body><div id="root"></div></body>
</html>`;
}
