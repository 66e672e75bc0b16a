// The misreading script, with an operation that needs no detector. Its answer is C, after one REPERCEIVE.
import { misreading, sighting } from '../support/misreading';

export const QUESTION = { question: 'Which appears first?', choices: ['clock', 'fridge', 'plant'], model: 'scripted' };
export const ROUND_0 = ['native', 'planner', 'perceiver', 'reasoner', 'plan_check', 'perception_check'];
export const ROUND_1 = ['perceiver', 'reasoner', 'perception_check', 'reason_check'];

export const step = (id, frame_ids, targets = ['r3']) => ({
  id,
  operation: 'inspect_frames',
  arguments: { frame_ids },
  targets,
  expected_output: 'The first frame with the plant',
});

const usual = misreading({ seen: { clock: 7, fridge: 20 }, sought: 'plant', misread: 10 });
const own = {
  planner: () => ({ added_requirements: [], steps: [step('s1', [4, 5, 10])] }),
  perceiver: ({ prompt }) => ({
    evidence: [sighting('r3', 'plant', prompt.includes('was rejected') ? 5 : 10, { tool_field: null })],
    unresolved: [],
    conflicts: [],
  }),
};

export const script = (call) => (own[call.role] ?? usual)(call);
