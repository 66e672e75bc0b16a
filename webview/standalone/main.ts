// The host of an exported page. It stands where VS Code would, and answers from the run inside the page.
import './theme.css';
import { createBirpc } from 'birpc';
import type { PageContents } from '../../src/exchange/html/contents';
import { History } from '../../src/graph/history';
import { findBranch } from '../../src/graph/lookup';
import type { HostSide, Pictures, WebviewSide } from '../../src/protocol';
import { compare } from '../../src/runs/compare';
import { viewOf } from '../../src/runs/view';
import { contentsOf, inspectionOf } from '../../src/snapshot';

const { header, entries, pictures, clouds, annotations } = JSON.parse(
  document.getElementById('run')?.textContent ?? '',
) as PageContents;
const history = new History(header);
for (const entry of entries) history.apply(entry);
document.title = header.question;

const shownPictures: Pictures = pictures
  ? { state: 'ready', embedded: pictures }
  : { state: 'missing', message: 'This page was exported without its frames.' };
let selected: string | undefined;

function show(branch?: string) {
  const contents = contentsOf(history, viewOf(history, branch));
  const access = { trusted: false, working: false, exported: true };
  const annotation = annotations[contents.view.branch.id];
  void page.show({ ...contents, ...access, annotation, file: 'run', pictures: shownPictures }, { node: selected });
}

const sideOf = (branch: string) => ({ history, branch: findBranch(history, branch) });
const bytesOf = (base64: string) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

/** Whatever else is asked for is refused. */
const answers: Partial<HostSide> = {
  ready: () => show(),
  select: ({ node }) => (selected = node),
  showBranch: ({ branch }) => show(branch),
  inspect: ({ branch, node }) => Promise.resolve(inspectionOf(history, findBranch(history, branch), node)),
  compare: ({ branch, rival }) => Promise.resolve(compare(sideOf(rival.branch), sideOf(branch))),
  command({ command, branch }) {
    const { parent } = findBranch(history, branch);
    if (command === 'retac.compare' && parent !== null) void page.compareWith({ file: 'run', branch: parent });
  },
  picture: ({ digest }) => Promise.resolve(pictures?.[digest] ?? ''),
  points({ cloud }) {
    const points = clouds[cloud];
    if (!points) throw new Error('This page was exported without the points of this scene.');
    return Promise.resolve({
      ...points,
      positions: new Float32Array(bytesOf(points.positions).buffer),
      colours: bytesOf(points.colours),
      normals: new Int8Array(bytesOf(points.normals).buffer),
    });
  },
  save({ name, text }) {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
  },
};

const page = createBirpc<WebviewSide, Partial<HostSide>>(answers, {
  post: (data: unknown) => queueMicrotask(() => dispatchEvent(new MessageEvent('message', { data }))),
  on(postMessage) {
    Object.assign(window, {
      acquireVsCodeApi: () => ({ postMessage, getState: () => undefined, setState: () => undefined }),
    });
  },
  eventNames: ['show', 'compareWith'],
});
