// eslint-disable-next-line @typescript-eslint/no-restricted-imports -- pure, and shared with the command line
export * from '../src/runs/wording';
