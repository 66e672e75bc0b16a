// A scripted model for ReTAC that answers "which appears first" from its prompts, and errs on a share of its calls.
import { earliest, sighting } from './misreading';
import { verdicts } from './scripted-endpoint';

/** For each object, the frames that show it. The first three can be told by sight; the others need the detector. */
export const SCENE = {
  table: [8, 9, 30],
  lamp: [24, 25],
  sofa: [14, 15, 28],
  stool: [4, 5, 27],
  vase: [11, 12, 31],
  clock: [19, 20],
};
const IN_PLAIN_VIEW = ['table', 'lamp', 'sofa'];

export const firstOf = (choices) => 'ABCD'[choices.indexOf(choices.toSorted((a, b) => SCENE[a][0] - SCENE[b][0])[0])];

const choicesIn = (prompt) => [...prompt.matchAll(/^[A-D]\. (\w+)$/gm)].map(([, name]) => name);

/** `random` gives numbers from 0 to 1. */
export function fallibleRetac(random, script) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const anyFrame = () => 1 + Math.floor(random() * 32);
  const judge = (call, errs, faults, proposal) => {
    if (Object.keys(faults).length > 0) return errs ? verdicts(call) : verdicts(call, faults, { proposal });
    if (!errs) return verdicts(call);
    const { target } = pick(call.criteria);
    return verdicts(call, { [target]: 'It looks wrong.' }, { proposal: { ...proposal, targets: [target] } });
  };
  const propose = (action, targets = []) => ({
    action,
    targets,
    diagnosis: 'It looks wrong.',
    revision: 'Look again.',
  });

  const roles = {
    native({ prompt }, errs) {
      const names = choicesIn(prompt);
      const misseen = errs && pick(names);
      const seen = names.flatMap((name, index) =>
        IN_PLAIN_VIEW.includes(name) || name === misseen
          ? { id: `e${index + 1}`, ...sighting(`r${index + 1}`, name, name === misseen ? anyFrame() : SCENE[name][0]) }
          : [],
      );
      const first = seen.toSorted((a, b) => a.value - b.value)[0];
      return {
        requirements: names.map((name, index) => ({
          id: `r${index + 1}`,
          description: `When the ${name} first appears`,
          status: seen.some(({ objects }) => objects[0] === name) ? 'SUPPORTED' : 'UNRESOLVED',
          reason: 'By sight.',
        })),
        evidence: seen,
        candidate_answer: seen.length === names.length ? 'ABCD'[names.indexOf(first.objects[0])] : null,
      };
    },
    planner({ prompt }, errs) {
      const open = [...prompt.matchAll(/^- (r\d) \(UNRESOLVED\): When the (\w+)/gm)];
      const steps = open.map(([, target, name], index) => ({
        id: `s${index + 1}`,
        operation: 'object_detection',
        arguments: { objects: [errs && index === 0 ? pick(Object.keys(SCENE)) : name] },
        targets: [target],
        expected_output: `The first frame with the ${name}`,
      }));
      return { steps };
    },
    perceiver({ prompt }, errs) {
      const [, target, name] = /^- (r\d): When the (\w+)/m.exec(prompt);
      const recorded = /"earliest_detection_frame":(\d+)/.exec(prompt)?.[1];
      if (!recorded) return { evidence: [], unresolved: [target] };
      const tool_field = errs ? null : 'earliest_detection_frame';
      return { evidence: [sighting(target, name, errs ? anyFrame() : Number(recorded), { tool_field })] };
    },
    reasoner(call, errs) {
      if (!/Value: \d/.test(call.prompt)) return { claims: [], candidate_answer: null };
      const reply = earliest(call);
      // Like a real model, it gives way to a checker that names an answer.
      const told = /asked for: Answer ([A-D])/.exec(call.prompt)?.[1];
      const other = pick([...'ABC'].filter((letter) => letter !== reply.candidate_answer));
      return { ...reply, candidate_answer: errs ? other : (told ?? reply.candidate_answer) };
    },
    plan_check: (call, errs) => judge(call, errs, {}, propose('REPLAN')),
    // It sees that nothing is in the first frame, but cannot tell that a sighting is too late.
    perception_check(call, errs) {
      const unseen = [...call.prompt.matchAll(/^- {"id":"([^"]+)".*"value":1,/gm)].map(([, id]) => id);
      const asked = unseen.filter((id) => call.criteria.some(({ target }) => target === id));
      const faults = Object.fromEntries(asked.map((id) => [id, 'Frame 1 does not show it.']));
      return judge(call, errs, faults, propose('REPERCEIVE', asked));
    },
    reason_check: (call, errs) => judge(call, errs, {}, propose('REREASON')),
  };
  return (call) => roles[call.role](call, (script.role ?? call.role) === call.role && random() < script.errorRate);
}
