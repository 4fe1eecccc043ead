// ssh_diagnose and ssh_read ask by default. With ssh.allow_reads they are reads, and reach only the hosts that it names.
import { type Effect, listSome, matchesAnyGlob, RefusedError } from '@bowline/kit';
import type { SshConfig } from '../config.ts';
import type { Hosts } from '../hosts/hosts.ts';
import { expandPatterns } from '../hosts/select.ts';

function allowedGlobs({ allow_reads: setting }: SshConfig): string[] {
  if (typeof setting !== 'boolean') return setting;
  return setting ? ['*'] : [];
}

export const effectOfReads = (config: SshConfig): Effect => (allowedGlobs(config).length > 0 ? 'read' : 'always-ask');

export const readsUnasked = (config: SshConfig, name: string): boolean => matchesAnyGlob(allowedGlobs(config), name);

const mayRead = (config: SshConfig, name: string): boolean =>
  effectOfReads(config) !== 'read' || readsUnasked(config, name);

function refusalOf(names: string[], config: SshConfig): RefusedError {
  const allowed = listSome(allowedGlobs(config), 20);
  return new RefusedError(
    `Refused: ssh.allow_reads (${allowed}) does not cover ${listSome(names, 20)}. Use ssh, which asks the user.`,
  );
}

/** Refuses a host that `ssh.allow_reads` leaves out. */
export function checkMayRead(config: SshConfig, name: string): void {
  if (!mayRead(config, name)) throw refusalOf([name], config);
}

/** A host that is named outright must be covered. Those that only a glob brought in are `leftOut`, for the result to say. */
export async function readableNames(
  hosts: Hosts,
  config: SshConfig,
  patterns: string[],
): Promise<{ names: string[]; leftOut: string[] }> {
  const asked = await expandPatterns(hosts, patterns);
  const names = asked.filter((name) => mayRead(config, name));
  const leftOut = asked.filter((name) => !mayRead(config, name));
  const namedOutright = leftOut.filter((name) => patterns.includes(name));
  if (namedOutright.length > 0) throw refusalOf(namedOutright, config);
  if (names.length === 0) throw refusalOf(leftOut, config);
  return { names, leftOut };
}
