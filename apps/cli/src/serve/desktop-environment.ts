// A desktop app has none of a shell's variables, so its settings must spell them out.
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { kubeconfigPaths, type Environment } from '@bowline/kit';

/** None of these is a secret, or changes with each login. */
const COPIED = ['AWS_PROFILE', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'NODE_EXTRA_CA_CERTS'];

function searchFolders({ PATH = '' }: Environment): string[] {
  const folders = PATH.split(delimiter).filter((folder) => isAbsolute(folder));
  return [...new Set([dirname(process.execPath), ...folders])];
}

/** The shell's PATH, on which a kubeconfig's credential helper and ssh are found. */
export const searchPath = (env: Environment): string => searchFolders(env).join(delimiter);

export function npxPath(env: Environment): string {
  const candidates = searchFolders(env).map((folder) => join(folder, 'npx'));
  return candidates.find((path) => existsSync(path)) ?? join(dirname(process.execPath), 'npx');
}

/** What `bowline serve` needs in order to see the same clusters and config as it does in this shell. */
export function desktopVariables(env: Environment): Environment {
  const kubeconfigs = kubeconfigPaths(env).map((path) => resolve(path));
  return {
    PATH: searchPath(env),
    ...(env.KUBECONFIG && { KUBECONFIG: kubeconfigs.join(delimiter) }),
    ...Object.fromEntries(COPIED.filter((name) => env[name]).map((name) => [name, env[name]])),
  };
}
