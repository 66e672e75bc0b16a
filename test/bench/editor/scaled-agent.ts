// A run of any size, made by the real command against scripted servers.
import { choices, retac } from '../../support/cli';
import { earliest, misreading, sighting } from '../../support/misreading';
import { scriptedEndpoint, verdicts } from '../../support/scripted-endpoint';
import { plantedDetector, toolServer } from '../../support/tool-server';

const range = (length, from = 1) => Array.from({ length }, (_, index) => from + index);
const FIRST_BOX = 4;
const MISREAD = 10;

/**
 * The worked example `scale` times over, in frames, boxes, objects, steps and recoveries. Each step's reading is wrong
 * at first, and each round mends one.
 */
export async function scaledAgent(scale) {
  const sought = range(scale).map((number) => `stool ${number}`);
  const seen = Object.fromEntries(range(2 * scale).map((number) => [`lamp ${number}`, 20 + number]));
  const names = [...Object.keys(seen), ...sought];
  const requirementOf = (name) => `r${names.indexOf(name) + 1}`;
  const usual = misreading({ seen, sought: sought[0], misread: MISREAD });
  const script = {
    native(call) {
      const reply = usual(call);
      const open = reply.requirements.pop();
      const describe = (name) => ({ ...open, id: requirementOf(name), description: `When the ${name} first appears` });
      return { ...reply, requirements: [...reply.requirements, ...sought.map(describe)] };
    },
    planner(call) {
      const [step] = usual(call).steps;
      const stepFor = (name, index) => ({
        ...step,
        id: `s${index + 1}`,
        arguments: { ...step.arguments, objects: [name] },
        targets: [requirementOf(name)],
      });
      return { added_requirements: [], steps: sought.map(stepFor) };
    },
    perceiver({ prompt }) {
      const [, name] = /"object":"(stool \d+)"/.exec(prompt);
      const frame = prompt.includes('was rejected') ? FIRST_BOX : MISREAD;
      const evidence = [sighting(requirementOf(name), name, frame, { tool_field: 'earliest_detection_frame' })];
      return { evidence, unresolved: [], conflicts: [] };
    },
    perception_check(call) {
      const misread = [...call.prompt.matchAll(new RegExp(`"id":"(s\\d+\\.1)".*"value":${MISREAD},`, 'g'))];
      const ids = misread.map(([, id]) => id).filter((id) => call.criteria.some(({ target }) => target === id));
      if (ids.length === 0) return verdicts(call);
      const diagnosis = 'The record has an earlier box.';
      const proposal = { action: 'REPERCEIVE', targets: ids.slice(0, 1), diagnosis, revision: 'Read it again.' };
      return verdicts(call, Object.fromEntries(ids.map((id) => [id, diagnosis])), { proposal });
    },
    reasoner(call) {
      const reply = earliest(call);
      return { ...reply, candidate_answer: reply.candidate_answer === 'A' ? 'A' : 'C' };
    },
  };
  const endpoint = await scriptedEndpoint((call) => (script[call.role] ?? usual)(call));
  const detector = plantedDetector(Object.fromEntries(sought.map((name) => [name, range(25, FIRST_BOX)])));
  const tools = await toolServer(detector);
  const surroundings = ['--base-url', endpoint.url, '--tools', tools.url];

  async function command(folder, ...words) {
    const { status, stderr } = await retac(folder, [...words, ...surroundings]);
    endpoint.calls.length = 0;
    if (status !== 0) throw new Error(stderr);
  }

  return {
    endpoint,
    tools,
    command,
    run: (folder, out) =>
      command(
        folder,
        ...['run', 'room.mp4', '--question', 'Which appears first?', ...choices('lamp 1', 'lamp 2', 'stool 1')],
        ...['--model', 'scripted', '--no-audit', '--frames', `${32 * scale}`, '--budget', `${2 * scale}`, '--out', out],
      ),
    close: () => [endpoint, tools].forEach((server) => server.close()),
  };
}
