// A script for a first-appearance question in which the perceiver misreads its record once.
import { verdicts } from './scripted-endpoint';

export const sighting = (requirement_id, object, frame, rest = {}) => ({
  requirement_id,
  claim: `The ${object} is first seen in frame ${frame}.`,
  objects: [object],
  frame_ids: [frame],
  value: frame,
  unit: 'frame',
  ...rest,
});

/** Answers with the earliest evidence in the reasoner's prompt; requirement r1 is choice A, and so on. */
export function earliest({ prompt }) {
  const evidence = [...prompt.matchAll(/^- (\S+), for r(\d+): .*? Value: (\d+)/gm)];
  const [, id, requirement, frame] = evidence.toSorted((a, b) => a[3] - b[3])[0];
  const ids = evidence.map((match) => match[1]);
  const calculation = { operator: 'argmin', operands: ids, result: id };
  return {
    claims: [
      {
        id: 'z1',
        conclusion: `Frame ${frame} is the earliest of the first appearances.`,
        support_ids: ids,
        calculation,
      },
    ],
    candidate_answer: String.fromCharCode(64 + Number(requirement)),
    unresolved: [],
    conflicts: [],
  };
}

/** The native pass sees two objects (`seen`: name to frame). `sought` is left to the detector, and misread as `misread`. */
export function misreading({ seen, sought, misread }) {
  const names = [...Object.keys(seen), sought];
  const script = {
    native: () => ({
      requirements: names.map((name, index) => ({
        id: `r${index + 1}`,
        description: `When the ${name} first appears`,
        status: name === sought ? 'UNRESOLVED' : 'SUPPORTED',
        reason: name === sought ? 'It enters at the edge, and the frame is hard to tell.' : 'It is in plain view.',
      })),
      evidence: Object.entries(seen).map(([name, frame], index) => ({
        id: `e${index + 1}`,
        ...sighting(`r${index + 1}`, name, frame),
      })),
      candidate_answer: null,
    }),
    planner: () => ({
      added_requirements: [],
      steps: [
        {
          id: 's1',
          operation: 'object_detection',
          arguments: { objects: [sought], frame_ids: null, box_threshold: null },
          targets: ['r3'],
          expected_output: `The first frame with the ${sought}`,
        },
      ],
    }),
    perceiver({ prompt }) {
      const recorded = Number(/"earliest_detection_frame":(\d+)/.exec(prompt)[1]);
      const frame = prompt.includes('was rejected') ? recorded : misread;
      return {
        evidence: [sighting('r3', sought, frame, { tool_field: 'earliest_detection_frame' })],
        unresolved: [],
        conflicts: [],
      };
    },
    reasoner: earliest,
    plan_check: (call) => verdicts(call),
    perception_check(call) {
      const isMisread = new RegExp(`"id":"s1.1".*"value":${misread},.*"by_user":false`).test(call.prompt);
      if (!isMisread) return verdicts(call);
      const diagnosis = `s1.1 says ${misread}, but the record has an earlier box.`;
      const proposal = { action: 'REPERCEIVE', targets: ['s1.1'], diagnosis, revision: 'Read the record again.' };
      return verdicts(call, { 's1.1': diagnosis }, { proposal });
    },
    reason_check: (call) => verdicts(call),
  };
  return (call) => script[call.role](call);
}
