// Behind every npm script, so that a fresh clone needs only Node and npm: installs, builds, then does the task.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const turbo = (task) => `pnpm exec turbo run ${task} --output-logs=errors-only`;
const VITEST = 'node_modules/vitest/vitest.mjs';
const PACK = `${turbo('build')} && rm -rf packed && pnpm --recursive --filter=!@bowline/kit --filter=!@bowline/lab --filter=!bowline-monorepo pack --pack-destination packed`;

const tasks = {
  start: { prepare: turbo('build'), program: ['apps/cli/bin/bowline.js'], cwd: process.env.INIT_CWD },
  demo: { prepare: turbo('build'), program: ['packages/lab/dist/demo.js'] },
  bench: { prepare: turbo('build'), program: ['packages/lab/dist/bench.js'] },
  eval: { prepare: turbo('build'), program: ['packages/lab/dist/eval.js'], cwd: process.env.INIT_CWD },
  test: { prepare: turbo('build'), program: [VITEST, 'run', '--project=source'] },
  'test:quick': { prepare: turbo('build'), program: [VITEST, 'run', '--project=quick'] },
  'test:models': { prepare: turbo('build'), program: [VITEST, 'run', '--project=models', '--maxWorkers=1'] },
  'test:release': { prepare: PACK, program: [VITEST, 'run', '--project=release'] },
  'release:version': { prepare: 'node scripts/version.js && pnpm exec oxfmt' },
  pack: { prepare: PACK },
  build: { prepare: turbo('build') },
  // The SDK's example is linted against the built types, as a user gets them.
  check: { prepare: `pnpm exec oxfmt --check && ${turbo('typecheck build')} && pnpm exec oxlint --type-aware` },
  format: { prepare: 'pnpm exec oxfmt' },
};

/** Installing and building are noise unless they fail, and never belong on the program's stdout. */
async function prepare(command) {
  if (process.stderr.isTTY) process.stderr.write('Installing and building…\r');
  const child = spawn(
    'npx',
    ['--yes', '--prefer-offline', '-p', packageManager, '-c', `pnpm install --frozen-lockfile && ${command}`],
    {
      cwd: root,
      stdio: ['ignore', 'pipe', 'pipe'],
      env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' },
    },
  );
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(chunk));
  const [code] = await once(child, 'close');
  if (process.stderr.isTTY) process.stderr.write('\x1b[K');
  if (code !== 0) process.stderr.write(Buffer.concat(output));
  return code === 0;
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
if (!(await prepare(task.prepare))) process.exitCode = 1;
else if (task.program) process.exitCode = await run([...task.program, ...args], task.cwd);
