// What the demo leaves on disk. run.js says it if the demo ends before it has been built, so it needs no library.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const BUILT = 'node_modules .turbo apps/*/dist packages/*/dist';

const quoted = (path) => (/^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", String.raw`'\''`)}'`);

/** The disk space of what a shell in `cwd` finds for `patterns`. A file with several links counts once. */
function sizeOf(cwd, patterns) {
  const { stdout } = spawnSync('sh', ['-c', `du -skc ${patterns} | tail -n 1`], { cwd, encoding: 'utf8' });
  const megabytes = Math.ceil(Number.parseInt(stdout) / 1024);
  if (Number.isNaN(megabytes)) return 'An unknown amount';
  return megabytes < 1024 ? `${megabytes} MB` : `${(megabytes / 1024).toFixed(1)} GB`;
}

/** `labCache` is the folder of the programs that the lab has fetched. */
export function sayWhatIsLeft(clone, labCache) {
  const { packageManager } = JSON.parse(readFileSync(join(clone, 'package.json'), 'utf8'));
  const lines = ['', 'What stays on disk, so that the next run is quick, and how to remove it:'];
  if (labCache && existsSync(labCache)) {
    lines.push(`  ${sizeOf(labCache, '.')} of programs that the lab has fetched`);
    lines.push(`    rm -rf ${quoted(labCache)}`);
  }
  lines.push(`  ${sizeOf(clone, BUILT)} of libraries and builds in this clone; pnpm’s store has the libraries too`);
  lines.push(`    cd ${quoted(clone)} && rm -rf ${BUILT} && npx --yes ${packageManager} store prune`);
  lines.push('npm and pnpm also keep downloads in their own caches, as they do for any project.');
  process.stderr.write(`${lines.join('\n')}\n`);
}
