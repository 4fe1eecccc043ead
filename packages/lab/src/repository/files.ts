import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { repositoryPath } from '../paths.ts';

/** The repository's files that match, by their path from its root, with their text. */
export function filesMatching(pattern: RegExp): { path: string; text: string }[] {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: repositoryPath(),
  });
  const paths = listed.toString().split('\0');
  return paths
    .filter((path) => pattern.test(path) && existsSync(repositoryPath(path)))
    .map((path) => ({ path, text: readFileSync(repositoryPath(path), 'utf8') }));
}

/** The manual: the pages under docs/, and the READMEs. */
export const manualPages = (): { path: string; text: string }[] =>
  filesMatching(/^docs\/.*\.md$|^(?:(?:apps|packages)\/\w+\/)?README\.md$/);
