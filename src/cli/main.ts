#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, messageOf, RetacError } from '../errors';
import { program } from './program';
import { printable } from './terminal';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

try {
  await program().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    process.stderr.write(`retac: ${printable(messageOf(error))}\n`);
    process.exitCode = error instanceof RetacError && error.kind === 'input' ? 2 : 1;
  }
}
