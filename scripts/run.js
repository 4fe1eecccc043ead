// Behind every npm script, so that a fresh clone needs only Node and npm: installs, builds, then does the task.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sayWhatIsLeft } from './leftovers.js';
import { passingStep, step } from './progress.js';

const root = join(import.meta.dirname, '..');
const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const turbo = (task) => `pnpm exec turbo run ${task} --output-logs=errors-only`;
const VITEST = 'node_modules/vitest/vitest.mjs';
const PUBLISHED = "--filter='./apps/*' --filter='./packages/*' --filter='!@bowline/kit' --filter='!@bowline/lab'";

const INSTALL = { title: 'Installing the build tools and libraries', command: 'pnpm install --frozen-lockfile' };
const BUILD = { title: 'Building', command: turbo('build') };
const PACK = { title: 'Packing', command: `rm -rf packed && pnpm ${PUBLISHED} pack --pack-destination packed` };
const VERSION = { title: 'Applying the changesets', command: 'node scripts/version.js' };
const FORMAT = { title: 'Formatting', command: 'pnpm exec oxfmt' };
// The SDK's example is linted against the built types, as a user gets them.
const CHECK = {
  title: 'Checking',
  command: `pnpm exec oxfmt --check && ${turbo('typecheck build')} && pnpm exec oxlint --type-aware`,
};

/** The steps of a task with `listsSteps` stay on the screen, and are printed in a pipe too. */
const tasks = {
  start: { steps: [BUILD], program: ['apps/cli/bin/bowline.js'], cwd: process.env.INIT_CWD },
  'install:global': { steps: [BUILD, PACK], program: ['scripts/install/global.js'], listsSteps: true },
  demo: { steps: [BUILD], program: ['packages/lab/dist/demo.js'], listsSteps: true, onStop: sayWhatIsLeft },
  bench: { steps: [BUILD], program: ['packages/lab/dist/bench.js'] },
  eval: { steps: [BUILD], program: ['packages/lab/dist/eval.js'], cwd: process.env.INIT_CWD },
  test: { steps: [BUILD], program: [VITEST, 'run', '--project=source'] },
  'test:quick': { steps: [BUILD], program: [VITEST, 'run', '--project=quick'] },
  'test:models': { steps: [BUILD], program: [VITEST, 'run', '--project=models', '--maxWorkers=1'] },
  'test:release': { steps: [BUILD, PACK], program: [VITEST, 'run', '--project=release'] },
  'release:version': { steps: [VERSION, FORMAT] },
  pack: { steps: [BUILD, PACK] },
  build: { steps: [BUILD] },
  check: { steps: [CHECK] },
  format: { steps: [FORMAT] },
};

/** Runs a command with the pinned pnpm on its PATH. Its output is noise unless it fails, so only the error has it. */
async function runWithPnpm(command) {
  const child = spawn('npx', ['--yes', '--prefer-offline', '-p', packageManager, '-c', command], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' },
  });
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(chunk));
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(Buffer.concat(output).toString());
}

/** Gives 0, or the exit status with which the task ends here. */
async function prepare({ steps, listsSteps }) {
  const show = listsSteps ? step : passingStep;
  // Ctrl-C reaches the running command from the terminal, and ends it.
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort());
  try {
    for (const { title, command } of [INSTALL, ...steps]) {
      await show(title, () => runWithPnpm(command));
      interrupt.signal.throwIfAborted();
    }
    return 0;
  } catch (error) {
    if (interrupt.signal.aborted) return 130;
    process.stderr.write(error.message);
    return 1;
  }
}

async function run([program, ...args], cwd = root) {
  const child = spawn(process.execPath, [join(root, program), ...args], { cwd, stdio: 'inherit' });
  // Ctrl-C reaches the program from the terminal, and is the program's to handle.
  process.on('SIGINT', () => {});
  process.on('SIGTERM', () => child.kill('SIGTERM'));
  const [code] = await once(child, 'exit');
  return code ?? 1;
}

const [name, ...args] = process.argv.slice(2);
const task = tasks[name];
process.exitCode = await prepare(task);
if (process.exitCode !== 0) task.onStop?.(root);
else if (task.program) process.exitCode = await run([...task.program, ...args], task.cwd);
