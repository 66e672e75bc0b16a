// A run as one HTML file: the run editor's own page, with the run and a read-only host inside it.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Label } from '../../annotation/label';
import { placeLabels } from '../../annotation/subject';
import { readTaxonomy } from '../../annotation/taxonomy';
import { annotationOf } from '../../annotation/view';
import type { DrawnPoints } from '../../geometry/drawn-points';
import type { History } from '../../graph/history';
import { ordinaryBranches } from '../../graph/lookup';
import type { Host } from '../../runs/host';
import { pointsOf } from '../../runs/points';
import { picturesIn, shareable, type Hooks } from '../shareable';
import type { Encoded, PageContents } from './contents';

/** `dist` is the folder of the built bundles. The page says so if it lacks its frames or points. */
export async function runAsHtml(host: Host, file: string, dist: string, hooks: Hooks = {}) {
  const shared = await shareable(host, file, hooks);
  const { original, history, entries, labels, warnings, without } = shared;
  const { header } = history;
  const found = await picturesIn(shared);
  const pictures = header.sampling.frames.every(({ digest }) => digest in found) ? found : null;
  const clouds: PageContents['clouds'] = {};
  for (const cloud of shared.clouds) {
    const wanted = { rebuild: true, signal: hooks.signal };
    const points = await pointsOf(host, { file, history: original }, cloud, wanted).catch(without('3D points'));
    if (points) clouds[cloud] = encoded(points);
  }

  const annotations = labels.length > 0 ? annotationsOf(host, history, labels) : {};
  const hasFigures = entries.some((entry) => entry.type === 'node' && entry.figure);
  const bundles = ['standalone', ...(hasFigures ? ['space'] : []), 'webview'];
  return { content: await pageOf({ header, entries, pictures, clouds, annotations }, dist, bundles), warnings };
}

function annotationsOf(host: Host, history: History, labels: readonly Label[]) {
  const viewer = { taxonomy: readTaxonomy(host), author: undefined };
  return Object.fromEntries(
    ordinaryBranches(history).map((branch) => [
      branch.id,
      annotationOf(branch, { ...viewer, labels: placeLabels(history, branch, labels) }),
    ]),
  );
}

function encoded({ positions, colours, normals, ...rest }: DrawnPoints): Encoded<DrawnPoints> {
  const base64 = ({ buffer }: ArrayBufferView) => Buffer.from(buffer).toString('base64');
  return { positions: base64(positions), colours: base64(colours), normals: base64(normals), ...rest };
}

async function pageOf(contents: PageContents, dist: string, bundles: string[]) {
  const read = async (name: string) =>
    (await readFile(join(dist, name), 'utf8')).replace(/\/[/*]# sourceMappingURL=.*\n$/, '');
  const scripts = await Promise.all(bundles.map((name) => read(`${name}.js`)));
  const styles = (await read('standalone.css')) + (await read('webview.css'));
  const [reference = '', font = ''] = /\.\/(codicon[^"]*\.ttf)[^"]*/.exec(styles) ?? [];
  const icons = `data:font/ttf;base64,${await readFile(join(dist, font), 'base64')}`;
  const hashes = scripts.map((script) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`);
  const policy = `default-src 'none'; script-src ${hashes.join(' ')}; style-src 'unsafe-inline'; font-src data:; img-src data:; base-uri 'none'; form-action 'none'`;
  // The run's words are in the JSON alone, where no "<" is left to end its element.
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ReTAC run</title>
<style>${styles.replace(reference, icons)}</style>
</head>
<body>
<div id="root"><noscript>This page needs JavaScript to show the run.</noscript></div>
<script id="run" type="application/json">${JSON.stringify(contents).replaceAll('<', '\\u003c')}</script>
${scripts.map((script) => `<script>${script}</script>`).join('\n')}
</body>
</html>
`;
}
