import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../process/run.ts';
import { NotPackaged } from '../unavailable.ts';
import { cached, cacheFolder, fetchEnvironment, findOnPath } from './cache.ts';

/** Debian 13 and Ubuntu 24.04 added this to the names of libraries that use `time_t`. */
const TIME_64_SUFFIX = 't64';

type Apt = (program: 'apt-get' | 'apt-cache', ...args: string[]) => Promise<string>;

/** With an index of our own, apt needs no root and leaves the machine's alone. */
async function aptWorkingIn(folder: string): Promise<Apt> {
  const lists = join(cacheFolder(), 'apt-lists');
  await mkdir(join(lists, 'partial'), { recursive: true });
  await mkdir(folder, { recursive: true });
  const options = ['-o', `Dir::State::Lists=${lists}`, '-o', `Dir::Cache=${folder}`];
  const env = { ...fetchEnvironment(), LC_ALL: 'C' };
  return (program, ...args) => run(program, [...options, ...args], { cwd: folder, env });
}

/** Gives a function that finds a package's name in this release, or undefined if the release does not have it. */
async function lookUpNames(apt: Apt, packages: string[]): Promise<(name: string) => string | undefined> {
  const spellingsOf = (name: string): string[] => [name, name + TIME_64_SUFFIX];
  const table = await apt('apt-cache', 'madison', ...packages.flatMap(spellingsOf));
  const binaryRows = table.split('\n').filter((row) => row.endsWith('Packages'));
  const offered = new Set(binaryRows.map((row) => row.split('|')[0]?.trim()));
  return (name) => spellingsOf(name).find((spelling) => offered.has(spelling));
}

/** The packages of shared libraries, but for the C and C++ runtimes, which must be the machine's own. */
const LIBRARY = /^z?lib(?!c6$|gcc-|stdc\+\+)/;

/** The libraries that these packages need, and those that the libraries need. Of alternatives, it takes the first. */
async function librariesOf(apt: Apt, packages: string[]): Promise<string[]> {
  const libraries = new Set<string>();
  let unread = packages;
  while (unread.length > 0) {
    const text = await apt('apt-cache', 'depends', '--important', '-o', 'APT::Cache::ShowOnlyFirstOr=true', ...unread);
    const needed = [...text.matchAll(/Depends: (\S+)/g)].map(([, name = '']) => name);
    unread = [...new Set(needed)].filter((name) => LIBRARY.test(name) && !libraries.has(name));
    for (const name of unread) libraries.add(name);
  }
  return [...libraries];
}

interface Wanted {
  packages: string[];
  optional: string[];
  withLibraries: boolean;
}

function unpack(name: string, { packages, optional, withLibraries }: Wanted): Promise<string> {
  const wanted = [...packages, ...optional];

  async function fill(root: string): Promise<void> {
    if (!findOnPath('apt-get')) throw new Error('apt-get is not on the PATH');
    const archives = join(root, 'archives');
    const apt = await aptWorkingIn(archives);
    // One unreachable repository fails the update, and may not be one that we need.
    const updateError = await apt('apt-get', '-qq', 'update').then(
      () => undefined,
      (error: Error) => error,
    );

    // Every release has bash, so its absence shows that the index could not be fetched.
    const nameInRelease = await lookUpNames(apt, [...wanted, 'bash']);
    if (!nameInRelease('bash')) throw updateError ?? new Error('the index of packages is empty');
    const missing = packages.filter((one) => !nameInRelease(one));
    if (missing.length > 0) throw new NotPackaged(`${name} needs ${missing.join(', ')}, which this system's apt lacks`);

    const names = wanted.flatMap((one) => nameInRelease(one) ?? []);
    const libraries = withLibraries ? await librariesOf(apt, names) : [];
    await apt('apt-get', '-qq', 'download', ...names, ...libraries);
    for (const file of await readdir(archives)) {
      if (file.endsWith('.deb')) await run('dpkg-deb', ['--extract', join(archives, file), root]);
    }
    await rm(archives, { recursive: true });
  }

  return cached({ name, source: 'apt', packages: wanted, fill });
}

/**
 * The root of a tree into which exactly these packages are unpacked, so name the libraries that the machine may lack.
 * Those in `optional` are added where the release has them. If it lacks any other, this throws `NotPackaged`.
 */
export function fromDebian(name: string, packages: string[], optional: string[] = []): Promise<string> {
  return unpack(name, { packages, optional, withLibraries: false });
}

/** As `fromDebian`, for a program with too many libraries to name. All that it needs are unpacked beside it. */
export function fromDebianWithLibraries(name: string, packages: string[]): Promise<string> {
  return unpack(name, { packages, optional: [], withLibraries: true });
}

/** The value of `LD_LIBRARY_PATH` for the programs of a tree that `fromDebian` gave. */
export function libraryPathIn(root: string): string {
  return ['x86_64', 'aarch64'].map((machine) => join(root, `usr/lib/${machine}-linux-gnu`)).join(':');
}
