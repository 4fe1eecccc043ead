// Keeps a copy inside ssh.copy_paths on this machine, and away from credentials.
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import {
  configDirectory,
  CREDENTIALS_IN_HOME,
  type Environment,
  expandHome,
  homeDirectory,
  isInside,
  kubeconfigPaths,
  listSome,
  RefusedError,
  stateDirectory,
  UsageError,
  visible,
} from '@bowline/kit';
import { type SshConfig, sshSection } from '../config.ts';
import { refuseCredentialPlace } from '../places/credential-places.ts';

export interface LocalRules {
  config: SshConfig;
  env: Environment;
  /** Further files to stay away from: the config file, and the keys of the host. */
  ownFiles: string[];
}

/** Resolves the symlinks in as much of the path as exists. */
async function realPathOf(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (dirname(path) === path) throw error;
    return join(await realPathOf(dirname(path)), basename(path));
  }
}

/** Each is compared by where it really lies, since a dotfile manager may have left only a link in the usual place. */
function guardedPaths({ config, env, ownFiles }: LocalRules): string[] {
  return [
    ...ownFiles,
    ...sshSection.credentialPaths(config, env),
    config.known_hosts,
    configDirectory(env),
    stateDirectory(env),
    ...kubeconfigPaths(env),
    ...CREDENTIALS_IN_HOME.map((name) => join(homeDirectory(env), name)),
  ];
}

async function liesIn(folders: string[], real: string): Promise<boolean> {
  const realFolders = await Promise.all(folders.map((folder) => realPathOf(resolve(folder))));
  return realFolders.some((folder) => isInside(folder, real));
}

/** The real path. One that is not absolute starts in the first of `ssh.copy_paths`. */
export async function resolveLocalPath(path: string, rules: LocalRules): Promise<string> {
  if (path.includes('\0')) throw new UsageError('A path cannot hold a NUL character.');
  const allowed = rules.config.copy_paths;
  const absolute = resolve(allowed[0] ?? '/', expandHome(path, rules.env));
  const real = await realPathOf(absolute);
  if (!(await liesIn(allowed, real))) {
    throw new RefusedError(`Refused: ${visible(path)} leads outside ssh.copy_paths (${listSome(allowed)}).`);
  }
  refuseCredentialPlace(absolute);
  refuseCredentialPlace(real);
  if (await liesIn(guardedPaths(rules), real)) {
    throw new RefusedError(`Refused: ${visible(path)} is a place where credentials or Bowline’s own files are kept.`);
  }
  return real;
}
