import sharp from 'sharp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Endpoint } from '../../src/models/endpoint/endpoint';
import { probe } from '../../src/models/probe';
import { Raw, scriptedEndpoint } from '../support/scripted-endpoint';

async function probed(script) {
  const server = await scriptedEndpoint(script);
  onTestFinished(server.close);
  return probe(new Endpoint({ baseUrl: server.url, apiKey: 'secret', keyRemedy: 'Enter another key.' }), 'm');
}

const refusal = (status, message) => new Raw({ error: { message } }, status);

test('a model that reads the pixels and fills in the schema passes', async () => {
  const result = await probed(async ({ body }) => {
    const png = Buffer.from(body.messages[0].content[0].image_url.url.split(',')[1], 'base64');
    const { data, info } = await sharp(png).removeAlpha().raw().toBuffer({ resolveWithObject: true });
    const colourAt = (x) => ({ '110': 'yellow', '010': 'green' })[[0, 1, 2].map((c) => data[3 * x + c] >> 7).join('')];
    const [left, right] = Object.keys(body.response_format.json_schema.schema.properties);
    return { [left]: colourAt(0), [right]: colourAt(info.width - 1) };
  });
  expect(result).toEqual({ sees: true, followsSchema: true, finding: 'm takes images and follows a schema.' });
});

test.each([
  ['red', 'blue'],
  ['green', 'yellow'],
])('a model that guesses %s and %s does not see', async (left_half, right_half) => {
  const result = await probed(() => ({ left_half, right_half }));
  expect(result).toMatchObject({ sees: false, followsSchema: true, finding: expect.stringContaining(left_half) });
});

test('an endpoint that refuses schemas is usable, and the user is told', async () => {
  const result = await probed(({ role }) =>
    role ? refusal(400, 'response_format is not supported') : 'Yellow, and then green.',
  );
  expect(result).toMatchObject({ sees: true, followsSchema: false });
  expect(result.finding).toContain('does not enforce a schema');
});

test.each([
  [refusal(401, 'Incorrect API key: secret'), /refused the key.*\[key\].*Enter another key\.$/],
  [refusal(400, 'image input is not supported'), /m takes no images.*Choose a vision model/],
  [refusal(404, 'no such model'), /does not serve m/],
])('a refusal names its cause and remedy (%#)', async (reply, message) => {
  await expect(probed(() => reply)).rejects.toThrow(message);
});

test('an endpoint that never answers is given three minutes', async () => {
  const late = new AbortController();
  const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(late.signal);
  onTestFinished(() => timeout.mockRestore());
  await expect(probed(() => new Promise(() => late.abort()))).rejects.toThrow('did not answer in 3 minutes');
  expect(timeout).toHaveBeenNthCalledWith(1, 180_000);
});
