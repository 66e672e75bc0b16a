import { expect, test } from 'vitest';
import { choose } from '../../../src/evaluation/running/choosing';
import { sceneByScene } from '../../../src/evaluation/running/media';
import { groupBy } from '../../../src/lists';

const taskOf = (id) => (id < 600 ? 'size' : id < 900 ? 'direction_easy' : id < 998 ? 'direction_hard' : 'rare');
const ALL = Array.from({ length: 1000 }, (_, id) => ({
  id: String(id),
  task: taskOf(id),
  scene: `s${id % 100}`,
  media: [`s${id % 100}.mp4`],
}));
const chosen = (choice, all = ALL) => choose(all, { seed: 0, ...choice });
const ids = (...given) => chosen(...given).map(({ id }) => id);

test('a sample is stratified, seeded, nested, and the same in any order of rows', () => {
  const sizes = [...groupBy(chosen({ sample: 51 }), ({ task }) => task).values()].map(({ length }) => length);
  expect(sizes).toEqual([30, 15, 5, 1]);
  expect(ids({ sample: 200 })).toEqual(expect.arrayContaining(ids({ sample: 51 })));
  expect(ids({ sample: 51 }, ALL.toReversed()).reverse()).toEqual(ids({ sample: 51 }));
  expect(ids({ sample: 51, seed: 1 })).not.toEqual(ids({ sample: 51 }));
  expect(ids({ sample: 5000 })).toHaveLength(1000);
});

test('a split keeps each scene on one side, whatever else is chosen', () => {
  const scenes = (choice) => new Set(chosen(choice).map(({ scene }) => scene));
  const [dev, rest] = [scenes({ split: 'dev' }), scenes({ split: 'test' })];
  expect(dev.size + rest.size).toBe(100);
  expect(Math.abs(dev.size - 20)).toBeLessThan(10);
  expect(scenes({ split: 'dev', tasks: ['size'] })).toEqual(dev);
});

test('tasks and ids narrow each other, and a wrong name is refused', () => {
  expect(ids({ tasks: ['direction'], ids: ['1', '700', '950'] })).toEqual(['700', '950']);
  expect(() => chosen({ tasks: ['siz'] })).toThrow('lacks 1 task: siz. It has size, ');
  expect(() => chosen({ tasks: ['rare'], ids: ['1'] })).toThrow('No question is chosen');
});

test('questions go scene by scene', () => {
  const scenes = sceneByScene(ALL).map(({ scene }) => scene);
  expect(scenes.filter((scene, index) => scene !== scenes[index - 1])).toHaveLength(100);
});
