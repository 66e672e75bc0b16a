import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { MathUtils, Matrix4 } from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLOUD_EXTENSION } from '../../../src/geometry/cloud';
import { modelsIn } from '../../../src/operations/reconstruction/colmap/models';
import { reconstructGeometry } from '../../../src/operations/reconstruction/operation';
import { rebuildCloud } from '../../../src/operations/reconstruction/rebuild';
import { Store } from '../../../src/storage/store';
import { bestOf } from '../../../src/worker/reconstruction/colmap-choice';
import { readModel } from '../../../src/worker/reconstruction/colmap-model';
import { scratch } from '../../support/environment';
import { modelOf, writeBinary, writeText } from './colmap-model';
import { reconstruct, sceneOf, smallRoom, write } from './support';
import { errorsOf, posesOf } from './walks';
import { damaged, expectReadOrRefused } from '../../support/fuzz';

const ELSEWHERE = new Matrix4()
  .makeRotationX(2)
  .multiply(new Matrix4().makeScale(3, 3, 3))
  .setPosition(1, 2, 3);

function plainRoom(indexes = [0, 3, 6, 9, 12, 15]) {
  const room = smallRoom(indexes);
  const poses = posesOf(room.folder);
  rmSync(room.at('poses.txt'));
  return { ...room, poses, cameras: room.stems.map((stem, i) => ({ name: `${stem}.jpg`, pose: poses[i] })) };
}

test('a model folder reads the same in text and binary: unscaled, sparse, and with gravity', async () => {
  const { folder, at, poses, cameras } = plainRoom();
  const model = modelOf([...cameras.slice(1), { name: 'no such picture.jpg', pose: poses[0] }], ELSEWHERE);
  writeText(at('sparse'), model);
  const text = await reconstruct(folder);
  expect(text.record).toMatchObject({ source: 'files', units: 'unscaled', metric_scale: null });
  expect(text.record.notes[0]).toBe('Not placed, since COLMAP found too little overlap with the rest: frame 1.');
  expect(text.record.camera_intrinsics[1][0]).toEqual([500, 0, 319.5]);
  expect(errorsOf(text.record, poses)).toMatchObject({
    placed: 5,
    turn: expect.closeTo(0, 2),
    gravity: expect.closeTo(0, 0),
  });
  expect([text.cloud.dense, text.cloud.frames[0].pixels.length / 2]).toEqual([
    false,
    model.images[0].features.length - 1,
  ]);

  rmSync(at('sparse'), { recursive: true });
  writeBinary(at('sparse/0'), model);
  expect((await reconstruct(at('images'))).record).toEqual({ ...text.record, coordinate_frame: expect.any(String) });
});

test('models that share images are joined, unless they disagree on the cameras', async () => {
  const { folder, at, poses, cameras } = plainRoom();
  const rest = modelOf(cameras.slice(3), ELSEWHERE);
  writeBinary(at('sparse/0'), modelOf(cameras.slice(0, 5)));
  writeBinary(at('sparse/1'), rest);
  expect(errorsOf((await reconstruct(folder)).record, poses)).toMatchObject({ placed: 6, turn: expect.closeTo(0, 2) });
  rest.images[0].numbers[1] += 0.2;
  writeBinary(at('sparse/1'), rest);
  expect(errorsOf((await reconstruct(folder)).record, poses).placed).toBe(5);
});

test.for([writeText, writeBinary])('a damaged model is read or clearly refused (%#)', async (writeModel) => {
  const folder = scratch();
  const { images, points } = modelOf(plainRoom([0, 1]).cameras);
  writeModel(folder, {
    images: images.map((image) => ({ ...image, features: image.features.slice(0, 4) })),
    points: points.slice(0, 40),
  });
  const [files] = modelsIn(folder);
  for (const file of Object.values(files)) {
    const whole = readFileSync(file);
    await expectReadOrRefused(
      damaged(whole),
      async (bytes) => {
        write(file, bytes);
        const read = await readModel(files, () => bytes.length % 5 > 0);
        const numbers = read.flatMap(({ extrinsics, intrinsics, seen }) =>
          [extrinsics, intrinsics, seen.map(Object.values)].flat(3),
        );
        expect(numbers.every(Number.isFinite)).toBe(true);
      },
      60,
    );
    write(file, whole);
  }
});

const GLOBAL =
  'COLMAP 4.0.1 global_mapper view_graph_calibrator --database_path --output_path --FeatureExtraction.use_gpu';
const INCREMENTAL = 'COLMAP 3.8 --database_path --output_path --Mapper.init_image_id1 --SiftMatching.max_ratio';

/** A program that gives this help, logs its commands, and as a mapper runs `mapping`. */
function pretendColmap(mapping, help = GLOBAL) {
  const folder = scratch();
  const script = [
    '#!/bin/sh',
    `case "$*" in help|*-h) echo '${help}'; exit;; esac`,
    `echo "$*" >> '${folder}/log'; touch features.db`,
    `case "$1" in *mapper) ${mapping(folder)};; esac`,
  ];
  write(join(folder, 'colmap'), script.join('\n'));
  chmodSync(join(folder, 'colmap'), 0o755);
  vi.stubEnv('RETAC_COLMAP', join(folder, 'colmap'));
  onTestFinished(() => vi.unstubAllEnvs());
  return folder;
}

const withColmap = () => ({ geometry: 'colmap', store: new Store(scratch()) });
const onUnix = test.skipIf(process.platform === 'win32');

onUnix(
  'a version with the global mapper uses it, and a cloud that comes out in another world is rebuilt in the recorded one',
  async () => {
    const { folder, poses } = plainRoom();
    const cameras = poses.map((pose, i) => ({ name: `0000000${i}.jpg`, pose }));
    const own = pretendColmap((own) => `cp -r '${own}/model' "$5/0"`);
    writeBinary(join(own, 'model'), modelOf(cameras));
    const { record, cloud, scene } = await reconstruct(folder, withColmap());
    expect(readFileSync(join(own, 'log'), 'utf8').trim().split('\n')).toEqual([
      'feature_extractor --database_path features.db --FeatureExtraction.use_gpu 0',
      'exhaustive_matcher --database_path features.db --FeatureExtraction.use_gpu 0',
      'view_graph_calibrator --database_path features.db',
      expect.stringMatching(/^global_mapper --database_path features.db --output_path sparse-\w+$/),
    ]);
    expect(errorsOf(record, poses).placed).toBe(6);
    expect(record.camera_doubt).toMatch(/could join only 6 pictures/);
    expect(record.notes).toContain(record.camera_doubt);

    const rebuild = (others) => {
      writeBinary(join(own, 'model'), modelOf(others, ELSEWHERE));
      for (const name of readdirSync(scene.store.blobFolder).filter((name) => name.endsWith(CLOUD_EXTENSION)))
        rmSync(join(scene.store.blobFolder, name));
      return rebuildCloud(record.cloud, { ...scene, figureOf: () => reconstructGeometry.draw(record).figure });
    };
    const { frames } = await rebuild(cameras.slice(2));
    expect([...frames[0].positions]).toEqual([...cloud.frames[2].positions].map((value) => expect.closeTo(value, 3)));
    const shuffled = cameras.map(({ name }, i) => ({ name, pose: poses[[3, 0, 5, 1, 4, 2][i]] }));
    await expect(rebuild(shuffled)).rejects.toThrow(/does not agree with the recorded cameras/);
  },
);

/** The last camera is turned by `bend` degrees, and every feature lies `misfit` pixels from where its point shows. */
function bentModel(poses, { bend = 0, misfit = 1 }, world) {
  const turned = poses.with(
    -1,
    poses
      .at(-1)
      .clone()
      .multiply(new Matrix4().makeRotationY(MathUtils.degToRad(bend))),
  );
  const model = modelOf(
    turned.map((pose, i) => ({ name: `0000000${i}.jpg`, pose })),
    world,
  );
  for (const feature of model.images.flatMap(({ features }) => features)) feature[0] += misfit;
  return model;
}

/** Each matching gives one model from the first start, and another from all the other starts. */
async function reconstructFrom(models) {
  const { folder, poses } = plainRoom([0, 2, 4, 6, 8, 10, 12, 14, 16]);
  const choice = 'case "$*" in *init_image_id1*) start=1;; *) start=0;; esac';
  const own = pretendColmap((own) => `${choice}; cp -r "${own}/$3-$start" "$5/0"`, INCREMENTAL);
  for (const [database, pair] of Object.entries({ 'features.db': models.strict, 'loose.db': models.loose ?? [] }))
    for (const [start, { placed, ...faults }] of pair.entries())
      writeBinary(join(own, `${database}-${start}`), bentModel(poses.slice(0, placed), faults, [ELSEWHERE][start]));
  const { record } = await reconstruct(folder, withColmap());
  const ratios = readFileSync(join(own, 'log'), 'utf8').match(/(?<=max_ratio )\S+/g);
  return { record, ratios, ...errorsOf(record, poses) };
}

onUnix.for([
  ['agrees', { bend: 3, misfit: 1.02 }, undefined],
  ['is the same model', { bend: 0, misfit: 1 }, undefined],
  ['fits as well, and differs', { bend: 12, misfit: 1.02 }, /differ by 12 degrees/],
  ['fits worse, and confirms nothing', { bend: 9, misfit: 1.2 }, /differ by 9 degrees/],
])('the best start is kept, with or without a doubt, when every other %s', async ([, others, doubt]) => {
  const { record, turn, ratios } = await reconstructFrom({ strict: [{}, others] });
  expect([turn, ratios]).toEqual([expect.closeTo(0, 1), ['0.75']]);
  expect(record.camera_doubt).toEqual(doubt && expect.stringMatching(doubt));
  expect(reconstructGeometry.summarize(record).endsWith('in doubt')).toBe(Boolean(doubt));
});

test('a model that confirms the best outweighs one that fits worse, but not one that fits as well', async () => {
  const besideOneOf = async (misfit) => {
    const { poses } = plainRoom([0, 4, 8]);
    const models = [{}, { bend: 1, misfit: 1.01 }, { bend: 12, misfit }].map((faults) => {
      const folder = scratch();
      writeBinary(folder, bentModel(poses, faults));
      return readModel(modelsIn(folder)[0], () => true);
    });
    return bestOf(await Promise.all(models)).dispute;
  };
  expect([await besideOneOf(1.2), await besideOneOf(1.02)]).toEqual([undefined, expect.closeTo(12, 1)]);
});

onUnix('frames that strict matches leave out are placed by loose ones', async () => {
  const loose = { misfit: 1.2 };
  expect(await reconstructFrom({ strict: [{ placed: 5 }, { placed: 4 }], loose: [loose, loose] })).toMatchObject({
    placed: 9,
    ratios: ['0.75', '0.85'],
  });
});

onUnix('finding no model is a result, and a crash is a setback', async () => {
  const { folder } = plainRoom([0, 20]);
  pretendColmap(() => 'echo Failed to create sparse model; exit 1');
  expect(await reconstruct(folder, withColmap())).toMatchObject({
    record: {
      error:
        'No frame could be placed. Not placed, since COLMAP found too little overlap with the rest: frames 1 to 2.',
    },
    setback: undefined,
  });
  pretendColmap(() => 'echo Out of memory; kill -9 $$');
  expect((await reconstruct(folder, withColmap())).setback).toMatch(/global_mapper stopped \(SIGKILL: Out of memory\)/);
});

onUnix('a still camera and a single picture are refused without running it', async () => {
  const own = pretendColmap(() => 'true');
  const { folder, at, stems } = plainRoom([0]);
  expect((await reconstruct(folder, withColmap())).record.error).toMatch(/single picture/);
  write(at('images/copy.jpg'), readFileSync(at(`images/${stems[0]}.jpg`)));
  expect((await reconstruct(folder, withColmap())).record.error).toMatch(/The camera never moves/);
  expect(existsSync(join(own, 'log'))).toBe(false);
});

onUnix('cancelling ends the program and removes its folder', async () => {
  const own = pretendColmap(
    (own) => `echo "$$ $PWD" > '${own}/draft'; mv '${own}/draft' '${own}/running'; exec sleep 100`,
  );
  const cancel = new AbortController();
  const running = reconstructGeometry.run(
    {},
    { ...(await sceneOf(plainRoom([0, 9]).folder, withColmap())), signal: cancel.signal },
  );
  const [pid, workspace] = await vi.waitFor(() => readFileSync(join(own, 'running'), 'utf8').trim().split(' '), 30_000);
  cancel.abort();
  await expect(running).rejects.toThrow(/Cancelled/);
  await vi.waitFor(() => expect(existsSync(workspace)).toBe(false), 30_000);
  expect(() => process.kill(Number(pid), 0)).toThrow(/ESRCH/);
});
