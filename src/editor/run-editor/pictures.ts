import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import type { Header } from '../../graph/entries';
import type { Pictures } from '../../protocol';
import { restoreFrames } from '../../runs/frames';
import { mediaOf, storeFor } from '../../runs/host';
import type { Workbench } from '../workbench';

const UNTRUSTED = 'Frames are not rebuilt from the video in an untrusted workspace. Trust it to see them.';

/** A run's frames on disk. Missing ones are rebuilt from the media in the background. */
export class RunPictures implements vscode.Disposable {
  private readonly cancel = new AbortController();
  private readonly store;
  state: Pictures = { state: 'loading' };

  constructor(
    private readonly workbench: Workbench,
    private readonly file: string,
    readonly header: Header,
    private readonly webview: vscode.Webview,
    private readonly onChange: () => void,
  ) {
    this.store = storeFor(workbench.hostFor(file), file, header);
    this.restore();
  }

  get folder() {
    return vscode.Uri.file(this.store.blobFolder);
  }

  restore() {
    const ready: Pictures = { state: 'ready', folder: this.webview.asWebviewUri(this.folder).toString() };
    if (this.header.sampling.frames.every(({ digest }) => this.store.hasBlob(digest))) this.state = ready;
    else if (!vscode.workspace.isTrusted) this.state = { state: 'missing', message: UNTRUSTED };
    else {
      this.state = { state: 'loading' };
      void this.rebuild()
        .then(
          () => (this.state = ready),
          (error: unknown) => (this.state = { state: 'missing', message: messageOf(error) }),
        )
        .then(this.onChange);
    }
  }

  private async rebuild() {
    const { worker } = this.workbench.hostFor(this.file);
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
