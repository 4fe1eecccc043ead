import { stat } from 'node:fs/promises';
import { type Check, type Environment, listSome, mapInParallel, matchesGlob, messageOf } from '@bowline/kit';
import type { SshConfig } from './config.ts';
import { UNSUPPORTED_AUTHORITY } from './host-keys/host-certificate.ts';
import { readKnownHosts } from './host-keys/known-hosts.ts';
import { readRevocationList } from './host-keys/revocation-list.ts';
import type { Aliases } from './hosts/aliases.ts';
import { describeHost, type ListedHost } from './hosts/hosts.ts';
import { canVerifyWith } from './keys/signature.ts';
import type { Target } from './target.ts';
import type { SshContext } from './tools/context.ts';
import { effectOfReads, readsUnasked } from './tools/reads.ts';

/** The target, and the jumps that lead to it. */
const hopsOf = (target: Target | undefined): Target[] => (target ? [target, ...hopsOf(target.jump)] : []);

async function checkHost(host: ListedHost, env: Environment): Promise<Check> {
  const { target } = host;
  if (!target) return { status: 'fail', text: describeHost(host) };
  const { credentialsOf } = await import('./credentials/attempts.ts');
  const { attempts, faults, certificates } = await credentialsOf(target, env);
  const { sudoPasswordVariable: sudoVariable } = target;
  if (sudoVariable && !env[sudoVariable]) {
    faults.push(`The environment variable ${sudoVariable}, named by sudo_password_env, is not set.`);
  }
  const text = [describeHost(host), ...faults, ...certificates].join('\n');
  if (attempts.length === 0) return { status: 'fail', text };
  const isWeakened = hopsOf(target).some((hop) => hop.skipsHostKeyCheck || hop.allowsLegacyAlgorithms);
  return { status: faults.length > 0 || isWeakened ? 'warn' : 'ok', text };
}

function checkAliases({ names, faults }: Aliases, globs: string[]): Check[] {
  if (globs.length === 0) return [];
  const unused = globs.filter((glob) => !names.some((name) => matchesGlob(glob, name)));
  const problems = [...faults, ...unused.map((glob) => `No alias fits "${glob}".`)];
  const text = [`aliases from ~/.ssh/config: ${names.length}`, ...problems].join('\n');
  return [{ status: problems.length > 0 ? 'warn' : 'ok', text }];
}

/** Says nothing of a file that is empty or missing, unless it is the config's own. */
async function checkKnownHosts(file: string, config: SshConfig): Promise<Check[]> {
  try {
    const lines = await readKnownHosts([file]);
    if (lines.length === 0 && file !== config.known_hosts) return [];
    const authorities = lines.filter(({ marker }) => marker === '@cert-authority');
    const unusable = authorities.filter(({ key }) => !canVerifyWith(key));
    const ofAuthorities = authorities.length > 0 ? `, with ${authorities.length} for @cert-authority` : '';
    const text = [
      `host keys in ${file}: ${lines.length}${ofAuthorities}`,
      ...unusable.map(({ place }) => `The line at ${place} is of no use: ${UNSUPPORTED_AUTHORITY}.`),
    ].join('\n');
    return [{ status: lines.length > 0 && unusable.length === 0 ? 'ok' : 'warn', text }];
  } catch (error) {
    return [{ status: 'fail', text: messageOf(error) }];
  }
}

async function checkRevocationList(file: string): Promise<Check> {
  try {
    await readRevocationList(file);
    return { status: 'ok', text: `revoked host keys are in ${file}` };
  } catch (error) {
    return { status: 'fail', text: messageOf(error) };
  }
}

async function checkTrustFiles(listed: ListedHost[], config: SshConfig): Promise<Check[]> {
  const targets = listed.flatMap(({ target }) => hopsOf(target));
  const known = new Set([config.known_hosts, ...targets.flatMap((target) => target.knownHostsFiles)]);
  const revoked = new Set([config.revoked_host_keys ?? [], ...targets.map((target) => target.revokedKeysFiles)].flat());
  const knownChecks = await mapInParallel([...known], (file) => checkKnownHosts(file, config));
  return [...knownChecks.flat(), ...(await mapInParallel([...revoked], checkRevocationList))];
}

function checkConnect(config: SshConfig): Check {
  const allowed = config.allowed_addresses?.join(', ') ?? 'any address';
  return { status: 'ok', text: allowed ? `ssh_connect may go to ${allowed}` : 'ssh_connect is off' };
}

function checkReads(listed: ListedHost[], config: SshConfig): Check {
  if (effectOfReads(config) !== 'read')
    return { status: 'ok', text: 'allow_reads is off: ssh_diagnose and ssh_read ask' };
  const setting = [config.allow_reads].flat().join(', ');
  const covered = listed.map(({ name }) => name).filter((name) => readsUnasked(config, name));
  if (covered.length === 0) return { status: 'warn', text: `allow_reads (${setting}) covers no listed host` };
  return {
    status: 'ok',
    text: `allow_reads (${setting}): ssh_diagnose and ssh_read run unasked on ${listSome(covered)}`,
  };
}

async function checkCopyPaths({ copy_paths: paths }: SshConfig): Promise<Check> {
  if (paths.length === 0) return { status: 'ok', text: 'copy_paths is empty: ssh_copy may use no folder here' };
  const problems: string[] = [];
  for (const path of paths) {
    const stats = await stat(path).catch(() => undefined);
    if (!stats?.isDirectory()) problems.push(`There is no folder at ${path}.`);
  }
  const text = [`copy_paths: ssh_copy may use ${paths.join(', ')}`, ...problems].join('\n');
  return { status: problems.length > 0 ? 'warn' : 'ok', text };
}

/** Checks only what needs no login, since every login needs the user's approval. */
export async function doctor({ hosts, config, env }: SshContext): Promise<Check[]> {
  const { listed, aliases } = await hosts.list();
  return [
    ...(await mapInParallel(listed, (host) => checkHost(host, env))),
    ...checkAliases(aliases, config.from_ssh_config),
    ...(await checkTrustFiles(listed, config)),
    checkConnect(config),
    checkReads(listed, config),
    await checkCopyPaths(config),
  ];
}
