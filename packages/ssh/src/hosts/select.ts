import { listSome, matchesGlob, UsageError } from '@bowline/kit';
import { z } from 'zod';
import { routeOf } from '../target.ts';
import type { Host, Hosts } from './hosts.ts';

export const MAX_HOSTS_OF_A_CALL = 500;
/** How many hosts one call works on at a time. */
export const HOSTS_AT_ONCE = 20;

export const hostPatterns = z.array(z.string().min(1).max(200)).min(1).max(MAX_HOSTS_OF_A_CALL);

export const isGlob = (pattern: string): boolean => /[*?]/.test(pattern);

/** The names that these names and globs stand for, each once. Throws if a glob fits no host. */
export async function expandPatterns(hosts: Hosts, patterns: string[]): Promise<string[]> {
  const all = await hosts.names();
  const names = patterns.flatMap((pattern) => {
    if (!isGlob(pattern)) return [pattern];
    const fitting = all.filter((name) => matchesGlob(pattern, name));
    if (fitting.length > 0) return fitting;
    throw new UsageError(`No host fits "${pattern}". Known hosts: ${listSome(all, 20) || 'none'}.`);
  });
  const unique = [...new Set(names)];
  if (unique.length <= MAX_HOSTS_OF_A_CALL) return unique;
  throw new UsageError(`That is ${unique.length} hosts, and a call takes ${MAX_HOSTS_OF_A_CALL}. Narrow the globs.`);
}

/** For a question: a line for each host, with where it leads. */
export function describeRoutes(selected: Host[]): string {
  return selected.map(({ target }) => `${target.name} → ${routeOf(target)}`).join('\n');
}
