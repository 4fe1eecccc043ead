import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const SOURCES = '{apps,packages}/*/src/**';

/** A test file that names one of these needs a service, or starts Bowline's built programs, which is slow. */
const NOT_QUICK = /\b(?:describeWith|startCluster|startSeededCluster|programPath|new User)\b/;
/** These need no service, but each takes ten seconds or so, for its many generated cases or its real waits. */
const TOO_LONG_FOR_QUICK = [
  'apps/cli/src/serve/rights.test.ts',
  'packages/agent/src/model/provider-rules.test.ts',
  'packages/agent/src/team/interleaving.test.ts',
  'packages/agent/src/triage/repair.test.ts',
  'packages/workspace/src/secrets/file-tools.test.ts',
];

function quickTests() {
  const inside = (folder, options) => readdirSync(folder, options).map((name) => join(folder, name));
  const packages = ['apps', 'packages'].flatMap((folder) => inside(join(import.meta.dirname, folder)));
  const files = packages.flatMap((folder) => {
    const sources = join(folder, 'src');
    return existsSync(sources) ? inside(sources, { recursive: true }) : [];
  });
  const tests = files.filter((file) => /(?<!\.cluster|\.release|\.model)\.test\.ts$/.test(file));
  const quick = tests.filter((file) => !NOT_QUICK.test(readFileSync(file, 'utf8')));
  const paths = quick.map((file) => relative(import.meta.dirname, file));
  return paths.filter((path) => !TOO_LONG_FOR_QUICK.includes(path));
}

/** The files that wait for pods take longest, however small they are. Started last, one would end the run alone. */
class ClusterTestsFirst extends BaseSequencer {
  async sort(files) {
    const needsCluster = ({ moduleId }) => Number(moduleId.endsWith('.cluster.test.ts'));
    return (await super.sort(files)).sort((a, b) => needsCluster(b) - needsCluster(a));
  }
}

export default defineConfig({
  ssr: { resolve: { conditions: ['bowline-source', 'node'] } },
  test: {
    // Much of the time goes to waiting on real services, so more workers than cores pay off.
    maxWorkers: 3,
    sequence: { sequencer: ClusterTestsFirst },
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
          exclude: ['**/*.release.test.ts', '**/*.release.cluster.test.ts', '**/*.model.test.ts'],
          globalSetup: ['packages/lab/src/testing/global-setup.ts'],
        },
      },
      { extends: true, test: { name: 'quick', include: quickTests(), env: { BOWLINE_LAB_NO_PROGRAMS: 'true' } } },
      {
        extends: true,
        test: {
          name: 'release',
          // An install builds everything.
          testTimeout: 600_000,
          hookTimeout: 600_000,
          include: [`${SOURCES}/*.release.test.ts`, `${SOURCES}/*.release.cluster.test.ts`],
          globalSetup: ['packages/lab/src/testing/global-setup.ts'],
        },
      },
      { extends: true, test: { name: 'models', include: [`${SOURCES}/*.model.test.ts`] } },
    ],
  },
});
