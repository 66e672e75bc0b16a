// Lock libraries judge a lock by its age, so a killed run could not be resumed at once. This one asks the process.
import { mkdirSync, readdirSync, realpathSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { codeOf, failure } from '../errors';

const HOST = encodeURIComponent(hostname());

const held = new Set<string>();

function isAlive(claim: string) {
  const [pid, , host] = claim.split('@');
  if (host !== HOST) return host !== undefined;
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

export const isLocked = (file: string) => claims(file).some(isAlive);

/**
 * Each writer files its own claim and then looks for others, so two never both proceed, and a dead process's claim
 * can be removed without a race. Returns the release.
 */
export function lock(file: string) {
  const folder = folderOf(file);
  const mine = `${process.pid}@${randomUUID()}@${HOST}`;
  const release = () => {
    held.delete(mine);
    rmSync(join(folder, mine), { force: true });
    try {
      rmdirSync(folder);
    } catch {
      // Another writer's claim is in it.
    }
  };
  held.add(mine);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, mine), '');
  for (const other of claims(file).filter((claim) => claim !== mine)) {
    if (isAlive(other)) {
      release();
      const [pid, , host] = other.split('@');
      throw failure(
        `${basename(file)} is being written by process ${pid ?? ''} on ${host ?? ''}.`,
        `Wait for it or stop it; if it is gone, delete ${folder}.`,
      );
    }
    rmSync(join(folder, other), { force: true });
  }
  return release;
}
