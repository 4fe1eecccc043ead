import { readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import {
  configDirectory,
  type ConfigFile,
  CREDENTIALS_IN_CONFIG,
  CREDENTIALS_IN_HOME,
  CREDENTIALS_ON_SYSTEM,
  decodeLossily,
  type Environment,
  expandHome,
  homeDirectory,
  kubeconfigPaths,
  stateDirectory,
} from '@bowline/kit';
import { credentialFilesIn } from '@bowline/kit/kubeconfig';
import { CREDENTIAL_PATH_VARIABLES } from '../variables.ts';
import { entriesOf, ifThere } from './paths.ts';

/** These hold settings as well as credentials. Work in a workspace needs neither, so they are hidden whole. */
const SYSTEM_FOLDERS = ['/etc/kubernetes', '/etc/rancher', '/etc/ssh', '/var/lib/kubelet'];

const MAX_BYTES = 16 * 1024 * 1024;

/** A stray byte in a comment must not keep the files that are named here from being hidden. */
function textOf(path: string): string {
  const stats = ifThere(() => statSync(path));
  return stats?.isFile() && stats.size <= MAX_BYTES ? (ifThere(() => decodeLossily(readFileSync(path))) ?? '') : '';
}

/** The texts that stand, at any depth, under a key that fits. */
function valuesUnder(keys: RegExp, value: unknown, key = ''): string[] {
  if (typeof value === 'string') return value && keys.test(key) ? [value] : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => valuesUnder(keys, item, Array.isArray(value) ? key : name));
}

/** A kubeconfig may keep its keys and tokens in other files. */
const namedByKubeconfig = (path: string): string[] => credentialFilesIn(textOf(path), path);

function namedBySshConfig(env: Environment): string[] {
  const home = homeDirectory(env);
  const lines = textOf(join(home, '.ssh/config')).matchAll(/^[ \t]*IdentityFile[ \t=]+"?([^"\r\n]*[^"\s])/gim);
  return [...lines].map(([, path = '']) => resolve(home, expandHome(path.replace(/^%d/, '~'), env)));
}

/** The config file, and the credentials that its other sections name. Alone, this server does not have their schemas. */
export function namedByConfig({ path, directory, data }: ConfigFile, env: Environment): string[] {
  const named = valuesUnder(/^(kubeconfig|identity_file|credentials_dir|service_account_dir)$/, data);
  return [resolve(path), ...named.map((file) => resolve(directory, expandHome(file, env)))];
}

/**
 * The folders whose files Bowline, ssh and kubectl obey. They are hidden even before they exist, so no command can
 * plant one.
 */
export const trustedFolders = (env: Environment): string[] => [
  configDirectory(env),
  stateDirectory(env),
  ...['.ssh', '.kube'].map((name) => join(homeDirectory(env), name)),
];

/** Every place on this machine where credentials are known to lie, as written: symlinks are not resolved. */
export function credentialPaths(configured: readonly string[], env: Environment): string[] {
  const home = homeDirectory(env);
  const configHomes = new Set([join(home, '.config'), dirname(configDirectory(env))]);
  const fromVariables = CREDENTIAL_PATH_VARIABLES.flatMap((name) => env[name]?.split(delimiter).filter(Boolean) ?? []);
  const places = [
    ...configured,
    ...trustedFolders(env),
    ...SYSTEM_FOLDERS,
    ...CREDENTIALS_ON_SYSTEM,
    ...CREDENTIALS_IN_HOME.map((name) => join(home, name)),
    ...[...configHomes].flatMap((folder) => CREDENTIALS_IN_CONFIG.map((name) => join(folder, name))),
    ...fromVariables.map((path) => resolve(expandHome(path, env))),
  ];
  // Dotfile managers leave a link in the usual place, and the file elsewhere.
  const linked = places.flatMap((folder) =>
    entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : [])),
  );
  const kubeconfigs = new Set([...kubeconfigPaths(env), join(home, '.kube/config'), ...configured]);
  return [...places, ...linked, ...[...kubeconfigs].flatMap(namedByKubeconfig), ...namedBySshConfig(env)];
}
