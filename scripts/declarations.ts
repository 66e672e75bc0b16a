// Writes dist/types: the declarations of src/index.ts, and of the modules that they mention.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { compilerOptions } from '../tsconfig.json';

const { options } = ts.convertCompilerOptionsFromJson(compilerOptions, '.');
const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
const program = ts.createProgram(['src/index.ts', 'src/markdown.d.ts'], { ...options, ...emitting });

rmSync('dist/types', { recursive: true, force: true });
const modules = new Set(['index']);
for (const name of modules) {
  const file = join('dist/types', `${name}.d.ts`);
  const source = program.getSourceFile(`src/${name}.ts`);
  const write = (_: string, text: string) => {
    // Node's way of resolving wants the extension, which the sources leave out.
    const resolvable = text.replace(/(?<=(?:from |import\()['"])\.[^'"]+/g, (path) => {
      modules.add(join(dirname(name), path));
      return `${path}.js`;
    });
    mkdirSync(dirname(file), { recursive: true });
    // Inner modules mention packages that are bundled, and so are not installed. No public type rests on them.
    writeFileSync(file, resolvable.replace(/^import .* from '(?!\.|node:|zod')/gm, '// @ts-ignore\n$&'));
  };
  if (!source || program.emit(source, write).emitSkipped) throw new Error(`src/${name}.ts cannot be declared.`);
}
