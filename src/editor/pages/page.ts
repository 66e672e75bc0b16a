import * as vscode from 'vscode';
import { htmlOf } from './html';

/** The toolkit adds one empty <style>, and fills it through the DOM. */
const EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='";

const ENTRIES = { run: 'webview', evaluation: 'evaluation' };

export const bundleOf = ({ extensionUri }: vscode.ExtensionContext) => vscode.Uri.joinPath(extensionUri, 'dist');

/** A page that a script draws. It may load the bundle, its font and local pictures, and nothing else. */
export function pageFor(webview: vscode.Webview, bundle: vscode.Uri, shown: keyof typeof ENTRIES) {
  const address = (ending: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(bundle, `${ENTRIES[shown]}.${ending}`)).toString();
  const nonce = crypto.randomUUID();
  const own = webview.cspSource;
  return htmlOf({
    title: `ReTAC ${shown}`,
    allowed: `script-src 'nonce-${nonce}'; style-src ${own} ${EMPTY_STYLE}; font-src ${own}; img-src ${own}`,
    styles: address('css'),
    head: `<script defer nonce="${nonce}" src="${address('js')}"></script>`,
    body: '<div id="root"></div>',
  });
}

export const openAsText = (file: string) =>
  vscode.commands.executeCommand('vscode.openWith', vscode.Uri.file(file), 'default');
