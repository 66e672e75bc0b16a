import { execFileSync } from 'node:child_process';

/** Tests drive the built worker and command, so they build first. */
export default function build() {
  if (process.env.RETAC_BUILT) return;
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { stdio: 'inherit' });
  process.env.RETAC_BUILT = '1';
}
