import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import type { Header } from '../../graph/entries';
import type { Pictures } from '../../protocol';
import { restoreFrames } from '../../runs/frames';
import { mediaOf, storeFor } from '../../runs/host';
import { hostFor } from '../host';
import type { Workbench } from '../workbench';

const UNTRUSTED = 'Frames are not rebuilt from the video in an untrusted workspace. Trust it to see them.';

/** A run's frames on disk. Missing ones are rebuilt from the media in the background. */
export class RunPictures implements vscode.Disposable {
  private readonly cancel = new AbortController();
  private readonly store;
  private known: Pictures | undefined;

  constructor(
    private readonly workbench: Workbench,
    private readonly file: string,
    readonly header: Header,
    private readonly webview: vscode.Webview,
    private readonly onChange: () => void,
  ) {
    this.store = storeFor(hostFor(workbench, file), file, header);
  }

  /** The first look starts the rebuild: any sooner, and it would slow the page's loading. */
  get state() {
    return (this.known ??= this.restore());
  }

  lookAgain() {
    if (this.known?.state === 'missing') this.known = undefined;
  }

  get folder() {
    return vscode.Uri.file(this.store.blobFolder);
  }

  private restore(): Pictures {
    const ready: Pictures = { state: 'ready', folder: this.webview.asWebviewUri(this.folder).toString() };
    if (this.header.sampling.frames.every(({ digest }) => this.store.hasBlob(digest))) return ready;
    if (!vscode.workspace.isTrusted) return { state: 'missing', message: UNTRUSTED };
    void this.rebuild()
      .then(
        () => (this.known = ready),
        (error: unknown) => (this.known = { state: 'missing', message: messageOf(error) }),
      )
      .then(this.onChange);
    return { state: 'loading' };
  }

  private async rebuild() {
    const { worker } = hostFor(this.workbench, this.file);
    const context = { store: this.store, worker, signal: this.cancel.signal };
    try {
      await restoreFrames(mediaOf(this.file, this.header), this.header.sampling, context);
    } finally {
      worker.stop();
    }
  }

  dispose() {
    this.cancel.abort();
  }
}
