import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCloud } from '../../../src/operations/reconstruction/load-cloud';
import { Store } from '../../../src/storage/store';
import { retac } from '../../support/cli';
import { ROOT, scratch } from '../../support/environment';
import { PYTHON } from '../../worker/perception/support';
import { smallRoom, write } from '../reconstruction/support';
import { errorsOf, posesOf } from '../reconstruction/walks';

// VGGT's interface, around the depth and poses in ROOM, at a third of their size.
const VGGT = `
import os, pathlib, numpy as np, torch
from PIL import Image
room = pathlib.Path(os.environ["ROOM"])

class VGGT(torch.nn.Module):
    from_pretrained = classmethod(lambda cls, name: cls())

    def forward(self, images):
        size = images.shape[-1], images.shape[-2]
        maps = [np.array(Image.open(file).resize(size, Image.NEAREST)) / 3000 for file in sorted(room.glob("depth/*"))]
        cameras = np.linalg.inv(np.loadtxt(room / "poses.txt").reshape(-1, 4, 4))[:, :3] * [1, 1, 1, 1 / 3]
        return {"depth": torch.tensor(np.stack(maps))[None, ..., None], "pose_enc": torch.tensor(cameras)[None]}

def pose_encoding_to_extri_intri(cameras, size):
    lens = np.diag([size[1] / 640, size[0] / 480, 1]) @ np.loadtxt(room / "K.txt")
    return cameras, torch.tensor(lens).expand(*cameras.shape[:2], 3, 3)
`;

test('the example server gives a reconstruction, around a stand-in for VGGT', async () => {
  const [folder, room] = [scratch(), smallRoom()];
  for (const module of ['models/vggt.py', 'utils/pose_enc.py']) write(join(folder, 'vggt', module), VGGT);
  const tools = `"${PYTHON}" "${join(ROOT, 'docs/examples/geometry_server.py')}"`;
  const done = await retac(folder, ['op', 'reconstruct_geometry', room.folder, '--tools', tools], {
    PYTHONPATH: folder,
    ROOM: room.folder,
  });
  const record = done.json();
  expect(record).toMatchObject({ source: 'tool vggt', units: 'unscaled' });
  expect(errorsOf(record, posesOf(room.folder))).toMatchObject({
    placed: 4,
    turn: expect.closeTo(0, 2),
    gravity: expect.closeTo(0, 0),
  });
  const { frames } = await readCloud(new Store(join(folder, '.retac')), record.cloud);
  expect(frames.map(({ positions }) => positions.length / 3 > 50_000)).toEqual([true, true, true, true]);
});
