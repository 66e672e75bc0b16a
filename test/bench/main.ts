import { readdirSync } from 'node:fs';

// `npm run bench -- frames` runs frames.bench.ts alone.
const wanted = process.argv.slice(2);
const names = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);

for (const name of names.filter((name) => wanted.length === 0 || wanted.includes(name))) {
  console.log(`\n## ${name}\n`);
  const { default: bench } = await import(`./${name}.bench.ts`);
  await bench();
}
