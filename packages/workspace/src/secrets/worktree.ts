// To git, a masked copy looks like a change. These keep it from reporting one, and from saving one.
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ifThere, isPlainFile, readPlainFile, realPath } from '../boundary/paths.ts';
import { nulSeparated } from '../files/nul-separated.ts';
import type { Cover } from '../sandbox/policy.ts';
import { FILTER } from './git-helpers.ts';
import type { IsolatedGit } from './isolated-git.ts';
import { MAX_EXAMINED_BYTES } from './masking.ts';
import type { Repository } from './repositories.ts';

/** A repository, and the covered files in its worktree, as real paths. */
export interface Checkout extends Repository {
  worktree: string;
  files: string[];
}

function blobId(path: string, hash: string): string | undefined {
  if (statSync(path).size > MAX_EXAMINED_BYTES) return undefined;
  const bytes = readFileSync(path);
  return createHash(hash).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/** The covered files whose real text is what the index has. The paths start from the worktree. */
export async function unchangedFiles(checkout: Checkout, git: IsolatedGit, signal: AbortSignal): Promise<string[]> {
  const { worktree, gitFolder, files } = checkout;
  const covered = new Set(files.map((path) => relative(worktree, path)));
  const entries = await git.indexEntries(join(gitFolder, 'index'), signal);
  return entries
    .filter(({ id, path, isPlain }) => isPlain && covered.has(path) && blobId(join(worktree, path), git.hash) === id)
    .map(({ path }) => path);
}

/**
 * Has git rewrite the index, outside the sandbox, if a covered file was saved in the same second as the index. Such a
 * save may not show in the file's time. Git notices it when it next writes the index, but only if it sees the real
 * file. In the sandbox it would see the copy, and miss the change for good.
 */
export async function recordRecentSaves(
  { worktree, gitFolder, files }: Checkout,
  git: IsolatedGit,
  signal: AbortSignal,
): Promise<void> {
  const index = join(gitFolder, 'index');
  if (!isPlainFile(index)) return;
  const secondOf = (path: string): number => Math.floor(statSync(path).mtimeMs / 1000);
  if (!files.some((path) => secondOf(path) === secondOf(index))) return;
  const env = { GIT_INDEX_FILE: index, GIT_WORK_TREE: worktree };
  // Git marks only the entries that look unchanged to it, so it must look at no more than the user's own git may.
  const leastLook = ['-c', 'core.trustctime=false', '-c', 'core.checkStat=minimal'];
  // If the index is locked, the git that holds it is about to do the same.
  await git.run([...leastLook, 'update-index', '--force-write-index'], { signal, env }).catch(() => {});
}

/**
 * For a command that only reads: a copy of the index that tells git to assume that the `unchangedFiles` are unchanged.
 */
export async function coverIndex(
  checkout: Checkout,
  git: IsolatedGit,
  copy: string,
  signal: AbortSignal,
): Promise<Cover[]> {
  const { worktree, gitFolder } = checkout;
  const index = join(gitFolder, 'index');
  const unchanged = await unchangedFiles(checkout, git, signal);
  if (unchanged.length === 0) return [];
  copyFileSync(index, copy);
  // By the index's time, git tells which of its entries may be stale.
  const { atime, mtime } = statSync(index);
  utimesSync(copy, atime, mtime);
  await git.run(['update-index', '--assume-unchanged', '-z', '--stdin'], {
    signal,
    env: { GIT_INDEX_FILE: copy, GIT_WORK_TREE: worktree },
    input: nulSeparated(unchanged),
  });
  return [{ path: index, copy }];
}

/** A line of .gitattributes. A character that would need quoting is matched by a wildcard. */
const filterRule = (pattern: string): string =>
  `${pattern.replace(/[^\w./-]/gu, '*').replace(/\*+/g, '*')} filter=${FILTER}\n`;

/**
 * For a command that may write: puts the filter on each covered file, ahead of any other such as git-crypt's, and on
 * the `oldNames` that have secrets in the history, which a checkout would bring in masked.
 */
export function coverAttributes(checkout: Checkout, oldNames: readonly string[], copy: string): Cover[] {
  const { worktree, commonFolder, files } = checkout;
  const path = join(commonFolder, 'info/attributes');
  if (realPath(path) !== path) return [];
  // Only what exists can be mounted over.
  ifThere(() => {
    mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(path)) writeFileSync(path, '');
  });
  if (!isPlainFile(path)) return [];
  // Another file of an old name may have a filter of its own, which it must not lose.
  const hasOwnFilters = /^\s*\[filter /m.test(readPlainFile(join(commonFolder, 'config')));
  const patterns = new Set([
    ...(hasOwnFilters ? [] : oldNames),
    ...files.map((file) => `/${relative(worktree, file)}`),
  ]);
  writeFileSync(copy, `${readPlainFile(path)}\n${[...patterns].map(filterRule).join('')}`);
  return [{ path, copy }];
}
