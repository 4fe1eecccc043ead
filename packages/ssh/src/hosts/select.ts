import { listSome, mapInParallel, matchesGlob, plural, UsageError } from '@bowline/kit';
import { z } from 'zod';
import { routeOf } from '../target.ts';
import type { Host, Hosts } from './hosts.ts';

const MAX_HOSTS_OF_A_CALL = 500;
/** How many hosts one call works on at a time. */
export const HOSTS_AT_ONCE = 20;
/** How many times the longest call may need the time of one host. */
export const MOST_TURNS = Math.ceil(MAX_HOSTS_OF_A_CALL / HOSTS_AT_ONCE);

export const hostPatterns = z.array(z.string().min(1).max(200)).min(1).max(MAX_HOSTS_OF_A_CALL);

const isGlob = (pattern: string): boolean => /[*?]/.test(pattern);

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

/** Does a job for each host, `HOSTS_AT_ONCE` at a time, and reports how many are done. */
export function onEachHost<Job, Result>(
  jobs: Job[],
  progress: (message: string) => void,
  work: (job: Job) => Promise<Result>,
): Promise<Result[]> {
  let done = 0;
  async function counted(job: Job): Promise<Result> {
    const result = await work(job);
    done++;
    progress(`${done} of ${plural(jobs.length, 'host')} done`);
    return result;
  }
  return mapInParallel(jobs, counted, HOSTS_AT_ONCE);
}

/** As "web1, web2 AS ROOT" or "40 hosts", for a question's action. */
export function hostsInAction(hosts: readonly Host[], asRoot = false): string {
  const names = hosts.map(({ target }) => target.name);
  const which = names.length > 3 ? plural(names.length, 'host') : names.join(', ');
  return asRoot ? `${which} AS ROOT` : which;
}
