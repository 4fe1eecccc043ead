// A user's machine, as far as a test needs one: an empty folder outside the checkout, and a Node of a chosen version.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { repositoryPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { run } from '../process/run.ts';
import { npmEnvironment } from '../programs/npm.ts';
import { atFileEnd } from '../testing/file-end.ts';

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

/** Where somebody installs: npm's global prefix, their home and their projects are all in one new folder. */
export class InstallFolder {
  readonly path: string;
  readonly prefix: string;
  /** It has a space in it. */
  readonly clonePath: string;
  /** For the programs that are installed. They come first on the PATH, with the chosen Node. */
  readonly env: Record<string, string>;
  readonly #npmEnv: NodeJS.ProcessEnv;

  constructor(nodeFolder = dirname(process.execPath)) {
    const { path, remove } = tempFolder('install');
    atFileEnd(remove);
    this.path = path;
    this.prefix = join(path, 'global');
    this.clonePath = join(path, 'my clone');
    const PATH = [join(this.prefix, 'bin'), nodeFolder, process.env.PATH].join(delimiter);
    this.env = { PATH, HOME: join(path, 'home') };
    mkdirSync(join(path, 'home'));
    const npmSettings = {
      npm_config_prefix: this.prefix,
      npm_config_prefer_offline: 'true',
      npm_config_audit: 'false',
    };
    this.#npmEnv = { ...npmEnvironment(nodeFolder), ...npmSettings, PATH };
  }

  program(name: string): string {
    return join(this.prefix, 'bin', name);
  }

  /** Runs lines as they were pasted into a shell, with npm's cache and proxy. Gives stdout and stderr together. */
  paste(lines: string, cwd = this.path): Promise<string> {
    return run('sh', ['-ec', `exec 2>&1\n${lines}`], { cwd, env: this.#npmEnv });
  }

  npm(...args: string[]): Promise<string> {
    return run('npm', args, { cwd: this.path, env: this.#npmEnv });
  }

  /** Clones what is committed to `clonePath`. */
  async clone(): Promise<void> {
    await run('git', ['clone', '--quiet', repositoryPath(), this.clonePath]);
  }
}

/** Commits a change that leaves every version number as it is. A `bowline` that has it prints `mark` as it starts. */
export async function commitMark(clone: string, mark: string): Promise<void> {
  const main = join(clone, 'apps/cli/src/main.ts');
  writeFileSync(main, `console.log('${mark}');\n${readFileSync(main, 'utf8')}`);
  const author = ['-c', 'user.name=lab', '-c', 'user.email=lab@example.com'];
  await run('git', [...author, 'commit', '--quiet', '--all', '--message', mark], { cwd: clone });
}
