import { defineConfig } from 'vitest/config';

const SOURCES = '{apps,packages}/*/src/**';

export default defineConfig({
  ssr: { resolve: { conditions: ['bowline-source', 'node'] } },
  test: {
    // Much of the time goes to waiting on real services, so more workers than cores pay off.
    maxWorkers: 3,
    // Loading the modules anew for each file would take a quarter of the run's processor time.
    isolate: false,
    experimental: { fsModuleCache: true },
    // A busy node is slow to start pods. A test's own waits end first, and say what they were waiting for.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    setupFiles: ['packages/lab/src/testing/own-home.ts'],
    projects: [
      {
        extends: true,
        test: {
          name: 'source',
          include: [`${SOURCES}/*.test.ts`],
          exclude: ['**/*.release.test.ts'],
          globalSetup: ['packages/lab/src/testing/global-setup.ts'],
        },
      },
      { extends: true, test: { name: 'release', include: [`${SOURCES}/*.release.test.ts`] } },
    ],
  },
});
