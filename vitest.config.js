import { defineConfig } from 'vitest/config';

const SOURCES = '{apps,packages}/*/src/**';

export default defineConfig({
  ssr: { resolve: { conditions: ['bowline-source', 'node'] } },
  test: {
    // Most of the time goes to waiting on real services, so more workers than cores pay off.
    maxWorkers: 4,
    // Loading the modules anew for each file takes a third of the run's processor time.
    isolate: false,
    experimental: { fsModuleCache: true },
    // A busy node is slow to start pods. A test's own waits end first, and say what they were waiting for.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    setupFiles: ['packages/lab/src/testing/own-home.ts'],
    projects: [
      {
        extends: true,
        test: { name: 'local', include: [`${SOURCES}/*.test.ts`], exclude: ['**/*.{cluster,release}.test.ts'] },
      },
      {
        extends: true,
        test: {
          name: 'release',
          include: [`${SOURCES}/*.release.test.ts`],
        },
      },
      {
        extends: true,
        test: {
          name: 'cluster',
          include: [`${SOURCES}/*.cluster.test.ts`],
          globalSetup: ['packages/lab/src/testing/global-setup.ts'],
        },
      },
    ],
  },
});
