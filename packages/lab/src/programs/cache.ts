import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { step } from '../process/steps.ts';
import { messageOf, Unavailable } from '../unavailable.ts';

export function cacheFolder(): string {
  const { BOWLINE_LAB_CACHE, XDG_CACHE_HOME } = process.env;
  return BOWLINE_LAB_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'bowline-lab');
}

/** The environment for a package manager. It has the user's home and proxy, which testing/own-home.ts hides from tests. */
export function fetchEnvironment(): NodeJS.ProcessEnv {
  const { BOWLINE_LAB_FETCH_ENV: saved, ...env } = process.env;
  if (!saved) return env;
  const withoutTestFolders = Object.entries(env).filter(([name]) => !name.startsWith('XDG_'));
  return { ...Object.fromEntries(withoutTestFolders), ...(JSON.parse(saved) as NodeJS.ProcessEnv) };
}

export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export interface Download {
  name: string;
  /** Downloads from one source take turns, because they share its index. */
  source: string;
  packages: string[];
  fill: (folder: string) => Promise<void>;
}

/** The cache's folder for a download, filled by the first process to ask. Other packages give another folder. */
export async function cached({ name, source, packages, fill }: Download): Promise<string> {
  if (process.env.BOWLINE_LAB_NO_PROGRAMS) {
    throw new Error(
      `A quick test asked for ${name}. Put it in a suite made by describeWith, which test:quick leaves out.`,
    );
  }
  const digest = createHash('sha256').update(packages.join(' ')).digest('hex').slice(0, 8);
  const folder = join(cacheFolder(), `${name}-${digest}`);
  const complete = join(folder, '.complete');
  if (existsSync(complete)) return folder;

  await mkdir(cacheFolder(), { recursive: true });
  const release = await lock(join(cacheFolder(), source), {
    realpath: false,
    stale: 30_000,
    retries: { retries: 3600, factor: 1, minTimeout: 250 },
  });
  try {
    if (existsSync(complete)) return folder;
    await rm(folder, { recursive: true, force: true });
    await step(`Fetching ${name} from ${source}`, () => fill(folder));
    await writeFile(complete, '');
    return folder;
  } catch (error) {
    if (error instanceof Unavailable) throw error;
    throw new Unavailable(`${name} could not be fetched from ${source}: ${messageOf(error)}`, { cause: error });
  } finally {
    await release();
  }
}
