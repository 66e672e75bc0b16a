import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');
export const WORKER_SCRIPT = join(ROOT, 'dist/worker.js');
export const SAMPLE_VIDEO = join(ROOT, 'media/sample/room.mp4');

/** Where `.ci/run` installs code-server, llama.cpp and Python. */
export const TOOLS = process.env.RETAC_TEST_TOOLS ?? join(homedir(), '.cache/retac-test-tools');
