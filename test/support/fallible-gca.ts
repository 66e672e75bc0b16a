import { scriptedGca } from './scripted-gca';

/** The scripted GCA, erring on a share of its calls. `random` gives numbers from 0 to 1. */
export function fallibleGca(random, script) {
  const sound = scriptedGca();
  const pick = (items) => items[Math.floor(random() * items.length)];
  const errors = {
    analyst: (reply) => ({ ...reply, reference_frame: { kind: 'camera', frame_id: 1, axis: pick(['+z', '-z']) } }),
    solver: () => ({ steps: [], candidate_answer: pick([...'ABCD']) }),
    chooser: (reply) => ({ ...reply, index: pick([1, 2]) }),
    facing: (reply) => ({ ...reply, facing: pick(['toward', 'away', 'left', 'right']) }),
    coder: ({ code }) => ({ code: pick([code.replace('> 0', '< 0'), 'return missing;']) }),
  };
  return (call) => (random() < script.errorRate ? errors[call.role](sound(call)) : sound(call));
}
