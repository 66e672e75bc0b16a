import { readdirSync } from 'node:fs';
import { register } from 'node:module';

// Templates are imported as text, which the build and vitest each arrange in their own way.
const MARKDOWN = `import { readFileSync } from 'node:fs';
export const load = (url, context, next) =>
  url.endsWith('.md')
    ? { format: 'module', shortCircuit: true, source: 'export default ' + JSON.stringify(readFileSync(new URL(url), 'utf8')) }
    : next(url, context);`;
register(`data:text/javascript,${encodeURIComponent(MARKDOWN)}`);

// `npm run bench -- frames` runs frames.bench.ts alone.
const wanted = process.argv.slice(2);
const names = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);

for (const name of names.filter((name) => wanted.length === 0 || wanted.includes(name))) {
  console.log(`\n## ${name}\n`);
  const { default: bench } = await import(`./${name}.bench.ts`);
  await bench();
}
