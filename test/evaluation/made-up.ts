// Evaluations that no model made, for reports to be checked on.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export const variant = (name, options = {}, rest = {}) => ({
  name,
  agent: 'retac',
  madeBy: 'scripted',
  options: { model: { name: 'scripted', temperature: 0.7 }, ...options },
  templates: { native: 'a1'.repeat(32), reasoner: 'b2'.repeat(32) },
  ...rest,
});

export const outcome = (question, score, { calls = 1, ...rest } = {}) => ({
  question: String(question),
  task: 'all',
  metric: 'exact',
  scene: `scene ${question}`,
  variant: 'retac',
  trial: 0,
  text: `Question ${question}?`,
  truth: 'A',
  status: 'VERIFIED',
  answer: score ? 'A' : 'B',
  recoveries: 0,
  score,
  run: null,
  branch: 'main',
  cost: { calls, input: 4100 * calls, cached: 900 * (calls - 1), output: 210 * calls, dollars: null },
  rounds: [],
  ...rest,
});

export const evaluation = (outcomes, { folder = '/evaluation', ...manifest } = {}) => ({
  folder,
  outcomes,
  manifest: {
    format: 'retac-evaluation',
    version: 1,
    created: '2026-01-01T00:00:00.000Z',
    benchmark: 'table',
    data: 'questions.csv',
    media: null,
    frames: 32,
    trials: new Set(outcomes.map(({ trial }) => trial)).size,
    questions: [...new Set(outcomes.map(({ question }) => question))],
    variants: [...new Set(outcomes.map((one) => one.variant))].map((name) => variant(name)),
    versions: { retac: '0.1.0', object_detection: 'detr 3' },
    oracle: false,
    ...manifest,
  },
});

export const lines = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join('');

export function save(folder, { manifest, outcomes }) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'evaluation.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'results.jsonl'), lines(outcomes));
  return folder;
}

export function seeded(seed) {
  const random = xoroshiro128plus(seed);
  for (let skipped = 0; skipped < 20; skipped++) random.next();
  return () => uniformFloat64(random);
}

const TASKS = {
  object_counting: ['How many stools are in this room?', 0.5],
  object_abs_distance: ['How far is the sofa from the stove, in metres?', 0.3],
  object_size_estimation: ['How long is the table, in centimetres?', 0.55],
  room_size_estimation: ['How large is this room, in square metres?', 0.4],
  object_rel_distance: ['Which is closest to the lamp: the stool, the sink, the clock or the sofa?', 0.45],
  object_rel_direction_easy: ['Standing by the sink and facing the clock, is the sofa left or right?', 0.5],
  object_rel_direction_hard: ['Standing by the sofa and facing the lamp, where is the stool?', 0.3],
  route_planning: ['From the door, which turns lead to the window?', 0.3],
  obj_appearance_order: ['In what order do the table, lamp and stool first appear?', 0.5],
};

/** Shaped like VSI-Bench-Debiased: 2,362 questions on 288 scenes, so 7,086 runs with three trials or three variants. */
export function large({ trials = 3, variants = [variant('retac', { budget: 3 })], seed = 1, ...rest } = {}) {
  const random = seeded(seed);
  const tasks = Object.entries(TASKS);
  const ease = Array.from({ length: 288 }, () => 0.3 * (random() - 0.5));
  const outcomes = Array.from({ length: 2362 * trials }).flatMap((_, index) => {
    const id = index % 2362;
    const [task, [text, chance]] = tasks[id % tasks.length];
    const scene = Math.floor((id * 288) / 2362);
    const [luck, route] = [random() - ease[scene], random()];
    return variants.map(({ name, agent, options }) => {
      const common = { task, text, scene: `room ${scene}`, variant: name, trial: Math.floor(index / 2362) };
      if (agent !== 'retac') return outcome(id, Number(luck < chance), { ...common, status: 'ANSWERED' });
      if (options.route === 'never' || (route < 0.3 && options.route !== 'always'))
        return outcome(id, Number(luck < chance + (route < 0.3 ? 0.08 : -0.04)), { ...common, status: 'DIRECT' });
      const rounds = [];
      let score = Number(luck < chance + 0.03);
      let fails;
      for (let calls = 7; ; calls += options.recovery === 'restart' ? 7 : 4) {
        fails = random() < (score ? 0.15 : 0.45);
        const goesOn = fails && rounds.length < (options.budget ?? 2);
        const recovery = goesOn ? ['REPLAN', 'REPERCEIVE', 'REREASON'][Math.floor(3 * random())] : null;
        rounds.push({ answer: score ? 'A' : 'B', score, calls, recovery });
        if (!goesOn) break;
        score = Number(random() < (score ? 0.9 : 0.3));
      }
      const ending = { status: fails ? 'UNVERIFIED' : 'VERIFIED', recoveries: rounds.length - 1 };
      return outcome(id, score, { ...common, ...ending, calls: rounds.at(-1).calls, rounds });
    });
  });
  return evaluation(outcomes, { benchmark: 'vsi-bench-debiased', variants, ...rest });
}
