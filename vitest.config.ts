import { defineConfig } from 'vitest/config';

const PROGRAMS = '**/*.programs.test.ts';

export default defineConfig({
  plugins: [
    {
      name: 'markdown-as-text',
      transform: (text, file) => (file.endsWith('.md') ? `export default ${JSON.stringify(text)}` : null),
    },
  ],
  test: {
    env: { ORT_DISABLE_TELEMETRY: '1' },
    globalSetup: 'test/support/build.ts',
    testTimeout: 60_000,
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: [PROGRAMS] } },
      {
        extends: true,
        test: {
          name: 'programs',
          include: [`test/${PROGRAMS}`],
          fileParallelism: false,
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
