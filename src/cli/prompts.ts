import { AGENTS } from '../agents/registry';
import { exportTemplate } from '../prompts/files';
import { print, printJson } from './terminal';

export function prompts({ out, json }: { out: string; json?: boolean }) {
  const files = AGENTS.flatMap(({ name, roles }) => roles.map((role) => exportTemplate(out, name, role)));
  if (json) printJson({ files });
  else print(files.map(({ file, written }) => (written ? file : `${file} (yours, kept)`)));
}
