// Lock libraries judge a lock by its age, so a killed run could not be resumed at once. This one asks the process,
// and goes by age only for a process on another machine.
import { mkdirSync, readdirSync, realpathSync, rmdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { codeOf, failure, RetacError } from '../errors';

const HOST = encodeURIComponent(hostname());

const RENEW_MS = 10_000;
const LAPSE_MS = 120_000;

/** A living process is writing the file. */
export class Locked extends RetacError {}

const held = new Set<string>();

function isAlive(folder: string, claim: string) {
  const [pid, , host] = claim.split('@');
  if (host === undefined) return false;
  if (host !== HOST) {
    const renewed = statSync(join(folder, claim), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Date.now() - renewed < LAPSE_MS;
  }
  // In a restarted container, the dead writer often had this very process id.
  if (Number(pid) === process.pid) return held.has(claim);
  try {
    process.kill(Number(pid), 0);
    return true;
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

const folderOf = (file: string) => `${realpathSync(file)}.lock`;

function claims(file: string) {
  try {
    return readdirSync(folderOf(file));
  } catch {
    return [];
  }
}

export const isLocked = (file: string) => claims(file).some((claim) => isAlive(folderOf(file), claim));

function fileClaim(folder: string, claim: string) {
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(join(folder, claim), '');
  } catch (error) {
    // The last writer has just left, and taken the empty folder with it.
    if (codeOf(error) !== 'ENOENT') throw error;
    fileClaim(folder, claim);
  }
}

/**
 * Each writer files its own claim and then looks for others, so two never both proceed, and a dead process's claim
 * can be removed without a race. Returns the release. `onLost` is told if the claim lapsed while this machine slept.
 */
export function lock(file: string, onLost?: (error: RetacError) => void) {
  const folder = folderOf(file);
  const mine = `${process.pid}@${randomUUID()}@${HOST}`;
  fileClaim(folder, mine);
  const renewal = setInterval(() => {
    try {
      utimesSync(join(folder, mine), new Date(), new Date());
    } catch (error) {
      if (codeOf(error) === 'ENOENT')
        onLost?.(failure(`Another writer took over ${basename(file)}.`, 'Rerun to go on.'));
    }
  }, RENEW_MS).unref();
  const release = () => {
    clearInterval(renewal);
    held.delete(mine);
    rmSync(join(folder, mine), { force: true });
    try {
      rmdirSync(folder);
    } catch {
      // Another writer's claim is in it.
    }
  };
  held.add(mine);
  for (const other of claims(file).filter((claim) => claim !== mine)) {
    if (isAlive(folder, other)) {
      release();
      const [pid, , host] = other.split('@');
      const cause = `${basename(file)} is being written by process ${pid ?? ''} on ${host ?? ''}.`;
      throw new Locked('failure', `${cause} Wait for it or stop it; if it is gone, delete ${folder}.`);
    }
    rmSync(join(folder, other), { force: true });
  }
  return release;
}
