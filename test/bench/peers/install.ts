import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { publish } from '../../../src/worker/perception/publish';
import { TOOLS } from '../../support/paths';

/** A folder among the test tools, which `make` fills on first use. */
export async function installed(name, make) {
  const folder = join(TOOLS, name);
  if (!existsSync(folder)) await publish(folder, make);
  return folder;
}

export const npmPeer = (name, packages, flags = ['--ignore-scripts']) =>
  installed(name, (folder) => void execFileSync('npm', ['install', ...flags, '--prefix', folder, ...packages]));
