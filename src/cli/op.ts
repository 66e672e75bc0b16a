import { inputError } from '../errors';
import { definitionOf, errorIn } from '../operations/toolbox';
import { operate, operationsOf, Steps } from '../runs/operate';
import { readJson } from '../storage/files';
import { parseInput } from '../validation';
import type { OpFlags } from './flags';
import { withHost } from './host';
import { parseJson, print, printJson, warn } from './terminal';

async function list(flags: OpFlags) {
  const operations = await withHost(flags, (host, { signal }) => operationsOf(host, { detector: 'auto' }, signal));
  const definitions = operations.map(definitionOf);
  if (flags.json) return printJson(definitions);
  const fields = (title: string, own: (typeof definitions)[number]['record']) => [
    `  ${title}`,
    ...own.map(({ name, type, description }) => `    ${name} (${type}) ${description}`),
  ];
  print(
    definitions.flatMap((one) => [
      one.name,
      `  ${one.description}`,
      ...fields('Arguments', one.arguments),
      ...fields('Record', one.record),
      '',
    ]),
  );
}

export async function op(words: string[], flags: OpFlags) {
  if (flags.list) return list(flags);
  const { plan, args = '{}', frames } = flags;
  const [operation, ...rest] = words;
  const media = plan === undefined ? rest : words;
  if (media.length === 0)
    throw inputError('No media was given.', 'Write "retac op NAME MEDIA" or "retac op --plan FILE MEDIA".');
  const given =
    plan === undefined
      ? {
          steps: [
            {
              id: 'op',
              operation,
              arguments: parseJson(args, '--args', 'Write an object, such as \'{"objects": ["sink"]}\'.'),
            },
          ],
        }
      : readJson(plan);
  const { steps } = parseInput(
    Steps,
    given,
    `${plan ?? '--args'} is not usable`,
    'A plan is {"steps": [{"id", "operation", "arguments"}]}, and arguments are an object.',
  );

  const operating = { media, frames, steps, options: flags };
  const { records, warnings, setbacks } = await withHost(flags, (host, hooks) => operate(host, operating, hooks));
  printJson(plan === undefined ? records.get('op') : Object.fromEntries(records));
  const errors = [...records].flatMap(([id, record]) =>
    errorIn(record) === undefined ? [] : `${id} failed: ${errorIn(record) ?? ''}.`,
  );
  [...warnings, ...(setbacks.length > 0 ? setbacks : errors)].forEach(warn);
  if (setbacks.length + errors.length > 0) process.exitCode = 1;
}
