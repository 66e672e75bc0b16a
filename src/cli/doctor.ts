import { checkUp } from '../runs/checkup';
import type { HostFlags } from './flags';
import { withHost } from './host';
import { print, printable, printJson, style } from './terminal';

export interface DoctorFlags extends HostFlags {
  model?: string;
}

const MARKS = { ok: ['green', 'ok     '], optional: ['yellow', 'absent '], fault: ['red', 'FAULT  '] } as const;

export async function doctor(flags: DoctorFlags) {
  const hasAddress = Boolean(flags.baseUrl ?? process.env.OPENAI_BASE_URL);
  const findings = await withHost(flags, (host, { signal }) => checkUp(host, { ...flags, hasAddress }, signal));
  if (flags.json) printJson({ findings });
  else
    print(
      findings.map(
        ({ state, name, detail }) => style(MARKS[state][0], MARKS[state][1]) + printable(`${name}: ${detail}`),
      ),
    );
  if (findings.some(({ state }) => state === 'fault')) process.exitCode = 1;
}
