// `retac inject` on runs of both agents, by a scripted model that errs on a share of its calls.
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { retac } from './cli';
import { fallibleGca } from './fallible-gca';
import { fallibleRetac, firstOf, SCENE } from './fallible-retac';
import { SAMPLE_VIDEO } from './paths';
import { scriptedEndpoint } from './scripted-endpoint';
import { QUESTIONS, ROOM, trueDetector } from './scripted-gca';
import { plantedDetector, toolServer } from './tool-server';

const ORDERS = [
  'table lamp stool',
  'lamp sofa table',
  'vase lamp sofa',
  'clock stool lamp',
  'sofa clock lamp',
  'vase table clock',
];

const AGENTS = {
  retac: {
    model: fallibleRetac,
    tools: plantedDetector(SCENE),
    rows: ORDERS.map((names) => names.split(' ')).map((choices) => ({
      media: SAMPLE_VIDEO,
      question: 'Which appears first?',
      choices,
      answer: firstOf(choices),
    })),
  },
  gca: {
    model: fallibleGca,
    tools: trueDetector,
    rows: Object.values(QUESTIONS).map(({ question, choices, answer }) => ({ media: ROOM, question, choices, answer })),
  },
};

/** Evaluates the agent in `folder`, and gives what `act` does with a `retac` that reaches its model. */
export async function withEvaluation(folder, agent, { trials = 1, ...script }, act) {
  const generator = xoroshiro128plus(1);
  const { model, tools, rows } = AGENTS[agent];
  const reply = model(() => uniformInt(generator, 0, 1e9 - 1) / 1e9, script);
  const endpoint = await scriptedEndpoint((call) => {
    endpoint.calls.length = 0;
    return reply(call);
  });
  const server = await toolServer(tools);
  // Small pictures, since the script does not look at them.
  const profiles = { scripted: { baseUrl: endpoint.url, imageSize: 32 } };
  writeFileSync(join(folder, 'models.json'), JSON.stringify({ profiles }));
  writeFileSync(join(folder, `${agent}.jsonl`), rows.map((row) => JSON.stringify(row)).join('\n'));
  async function command(...args) {
    const ended = await retac(folder, [...args, '--tools', server.url]);
    if (ended.status !== 0) throw new Error(ended.stderr);
    return ended;
  }
  try {
    await command(
      'eval',
      'table',
      '--data',
      `${agent}.jsonl`,
      '--out',
      agent,
      '--agent',
      agent,
      '--model',
      'scripted',
      '--trials',
      String(trials),
    );
    return await act(command, script);
  } finally {
    [endpoint, server].forEach((one) => one.close());
  }
}
