// A user's machine, as far as a test needs one: an empty folder outside the checkout, and a Node of a chosen version.
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { repositoryPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { run } from '../process/run.ts';
import { npmEnvironment } from '../programs/npm.ts';

export const SERVERS = ['k8s', 'monitoring', 'rag', 'search', 'ssh', 'workspace'] as const;
export const PUBLISHED = [
  'apps/cli',
  'apps/console',
  ...['agent', 'guard', ...SERVERS].map((name) => `packages/${name}`),
];

interface Manifest {
  name: string;
  version: string;
  mcpName?: string;
}

export const manifestIn = (folder: string): Manifest =>
  JSON.parse(readFileSync(repositoryPath(folder, 'package.json'), 'utf8')) as Manifest;

/** As `npm run pack` left it. */
export function tarballOf(folder: string): string {
  const { name, version } = manifestIn(folder);
  return repositoryPath('packed', `${name.replace('@', '').replace('/', '-')}-${version}.tgz`);
}

export interface InstallFolder {
  folder: string;
  /** For programs: its Node comes first on the PATH. */
  env: NodeJS.ProcessEnv;
  npm: (...args: string[]) => Promise<string>;
}

export function newInstallFolder(nodeFolder: string): InstallFolder {
  const { path: folder, remove } = tempFolder('install');
  onTestFinished(remove);
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  const PATH = nodeFolder + delimiter + process.env.PATH;
  const npm = (...args: string[]): Promise<string> =>
    run('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], {
      cwd: folder,
      env: npmEnvironment(nodeFolder),
    });
  return { folder, env: { ...process.env, PATH }, npm };
}
