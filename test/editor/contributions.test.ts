import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { contributes } from '../../package.json';
import { PlainOptions } from '../../src/agents/options';
import { ROOT } from '../support/paths';

const settings = contributes.configuration.properties;
const launch = contributes.debuggers[0].configurationAttributes.launch.properties;
const essence = (schema) => schema && { type: schema.type, usual: schema.default, choices: schema.enum };

test.each(Object.entries(z.toJSONSchema(PlainOptions).properties))(
  'the settings and launch.json offer %s as a run takes it',
  (name, schema) => {
    const setting = settings[`retac.${name}`] ?? settings['retac.options'].properties[name];
    expect([setting, launch[name]].map(essence)).toEqual([schema, schema].map(essence));
  },
);

test('no workspace can choose a model, an option of a run, or a command to start', () => {
  const open = Object.entries(settings).filter(([, { scope }]) => scope !== 'application' && scope !== 'machine');
  expect(open.map(([name]) => name)).toEqual(['retac.weights', 'retac.wrongBelow']);
});

test('every step of the walkthrough has its page', () => {
  const pages = contributes.walkthroughs[0].steps.map(({ media }) => media.markdown);
  expect(pages.filter((page) => !existsSync(join(ROOT, page)))).toEqual([]);
});
