import { basename } from 'node:path';
import * as vscode from 'vscode';
import { pick } from './dialogs';

const VIDEOS = ['mp4', 'm4v', 'mov', 'mkv', 'webm', 'avi', 'mpg', 'mpeg', 'm2ts', 'wmv', 'flv', '3gp', 'ogv'];
const IMAGES = ['jpg', 'jpeg', 'jfif', 'png', 'webp', 'avif', 'tif', 'tiff', 'gif', 'bmp', 'heic', 'heif'];
const MOST_LISTED = 2000;

const { compare } = new Intl.Collator('en', { numeric: true });

/** In the order of their names: the order of a selection is only that of the clicks. */
export const pathsOf = (uris: readonly vscode.Uri[]) => uris.map(({ fsPath }) => fsPath).sort(compare);

export const nameOf = (paths: readonly string[]) =>
  paths.length === 1 ? basename(paths[0] ?? '') : `${paths.length} images`;

/** One of the workspace's videos, with the one on screen first, or anything from a file dialog. */
export async function pickMedia() {
  const glob = `**/*.{${VIDEOS.flatMap((extension) => [extension, extension.toUpperCase()]).join()}}`;
  const shown = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const isShown = (path: string) => shown instanceof vscode.TabInputCustom && shown.uri.fsPath === path;
  const items = vscode.workspace.findFiles(glob, '**/node_modules/**', MOST_LISTED).then((videos) => [
    ...pathsOf(videos)
      .sort((a, b) => Number(isShown(b)) - Number(isShown(a)))
      .map((path) => ({
        label: basename(path),
        description: vscode.workspace.asRelativePath(path),
        iconPath: new vscode.ThemeIcon('device-camera-video'),
        choose: () => Promise.resolve([vscode.Uri.file(path)]),
      })),
    browsing('$(file-media) Another video, or several images…', {
      canSelectMany: true,
      filters: { 'Videos and images': [...VIDEOS, ...IMAGES], 'All files': ['*'] },
    }),
    browsing('$(folder) A folder of images…', { canSelectFiles: false, canSelectFolders: true }),
  ]);
  const picked = await pick(items, {
    title: 'Ask about',
    matchOnDescription: true,
  });
  const uris = await picked?.choose();
  return uris && pathsOf(uris);
}

const browsing = (label: string, options: vscode.OpenDialogOptions) => ({
  label,
  alwaysShow: true,
  choose: () => vscode.window.showOpenDialog({ openLabel: 'Ask', ...options }),
});
