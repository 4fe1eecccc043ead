// Runs one command on several hosts, and shows each distinct outcome once.
import { createHash } from 'node:crypto';
import {
  byteLength,
  type CallContext,
  fairShares,
  type Fit,
  fitOutput,
  listSome,
  mapInParallel,
  messageOf,
  OutputBuffer,
  plural,
  shorten,
  sumOf,
} from '@bowline/kit';
import type { Host } from '../hosts/hosts.ts';
import { HOSTS_AT_ONCE } from '../hosts/select.ts';
import type { CommandRequest } from './execution.ts';
import { runCommand } from './run-command.ts';

/** With less room than this, an outcome shows nothing of use. */
const LEAST_BYTES_OF_A_GROUP = 200;
const NAMES_OF_A_GROUP = 30;
const FRAME_BYTES = 1000;

type Context = Pick<CallContext, 'signal' | 'redactor' | 'maxBytes' | 'progress'>;

export interface Job {
  host: Host;
  request: CommandRequest;
}

interface HostResult {
  succeeded: boolean;
  /** Equal only if the endings and all bytes of the output were, before masking and cutting. */
  likeness: string;
  fit: Fit;
}

interface Group extends HostResult {
  names: string[];
}

/** Runs a command on one host. It throws only if the command was not sent. */
export async function runOnHost({ host, request }: Job, seconds: number, context: Context): Promise<HostResult> {
  const { signal, redactor, maxBytes } = context;
  const buffers = { stdout: new OutputBuffer(), stderr: new OutputBuffer() };
  const hashes = { stdout: createHash('sha256'), stderr: createHash('sha256') };
  let isOver = false;
  const into = (stream: 'stdout' | 'stderr') => (chunk: Buffer) => {
    // A command that could not be killed may go on printing.
    if (isOver) return;
    buffers[stream].write(chunk);
    hashes[stream].update(chunk);
  };
  const output = { stdout: into('stdout'), stderr: into('stderr') };
  const { ending, succeeded } = await runCommand(host, request, output, { seconds, signal });
  isOver = true;

  const streams = request.pty ? { terminal: buffers.stdout, stderr: buffers.stderr } : buffers;
  const fit = fitOutput(ending, streams, redactor, maxBytes);
  const likeness = [ending, hashes.stdout.digest('hex'), hashes.stderr.digest('hex')].join(' ');
  return { succeeded, likeness, fit: request.pty ? withoutReturns(fit) : fit };
}

/** A terminal ends each line with CR LF. */
function withoutReturns(fit: Fit): Fit {
  return (maxBytes) => fit(maxBytes).replace(/\r$/gm, '');
}

function notRun(reason: string): HostResult {
  return { succeeded: false, likeness: reason, fit: (maxBytes) => shorten(reason, maxBytes) };
}

/** Failures first, and among equals the rarer outcome first: that is where the odd one out is. */
function groupsOf(jobs: Job[], results: HostResult[]): Group[] {
  const groups = new Map<string, Group>();
  for (const [index, result] of results.entries()) {
    const group = groups.get(result.likeness) ?? { ...result, names: [] };
    group.names.push(jobs[index]?.host.target.name ?? '');
    groups.set(result.likeness, group);
  }
  return [...groups.values()].sort(
    (a, b) => Number(a.succeeded) - Number(b.succeeded) || a.names.length - b.names.length,
  );
}

function headingOf({ names }: Group): string {
  const count = names.length > 1 ? ` (${names.length} hosts)` : '';
  return `\n\n=== ${listSome(names, NAMES_OF_A_GROUP)}${count} ===\n`;
}

/** The leading groups that each get their least room. */
function groupsThatFit(groups: Group[], room: number): Group[] {
  let left = room;
  const firstTooMany = groups.findIndex((group) => {
    left -= byteLength(headingOf(group) + group.fit(LEAST_BYTES_OF_A_GROUP));
    return left < 0;
  });
  return firstTooMany < 0 ? groups : groups.slice(0, Math.max(firstTooMany, 1));
}

function summaryOf(groups: Group[]): string {
  const hostsIn = (some: Group[]): number => sumOf(some, ({ names }) => names.length);
  const failed = hostsIn(groups.filter(({ succeeded }) => !succeeded));
  const total = hostsIn(groups);
  const verdict =
    failed === 0 ? `Succeeded on ${plural(total, 'host')}` : `Failed on ${failed} of ${plural(total, 'host')}`;
  if (total === 1) return `${verdict}.`;
  return `${verdict}, with ${groups.length === 1 ? 'the same outcome' : `${groups.length} different outcomes`}.`;
}

function formatGroups(groups: Group[], maxBytes: number): string {
  const room = maxBytes - FRAME_BYTES;
  const shown = groupsThatFit(groups, room);
  const sizes = shown.map(({ fit }) => byteLength(fit(room)));
  const shares = fairShares(sizes, room - byteLength(shown.map(headingOf).join('')));
  const parts = shown.map((group, index) => headingOf(group) + group.fit(shares[index] ?? 0));
  const leftOut = groups.slice(shown.length).flatMap(({ names }) => names);
  if (leftOut.length > 0) {
    const names = shorten(listSome(leftOut, NAMES_OF_A_GROUP), FRAME_BYTES / 2);
    parts.push(`\n\nThere is no room for the outcomes on ${plural(leftOut.length, 'more host')}: ${names}`);
  }
  return summaryOf(groups) + parts.join('');
}

/** Each host gets the whole time-out, from when its turn comes. One that cannot be reached does not stop the others. */
export async function runOnHosts(
  jobs: Job[],
  seconds: number,
  context: Context,
): Promise<{ text: string; succeeded: boolean }> {
  let done = 0;
  async function work(job: Job): Promise<HostResult> {
    if (context.signal.aborted) return notRun('Cancelled before its turn. The command was not sent.');
    const result = await runOnHost(job, seconds, context).catch((error: unknown) => notRun(messageOf(error)));
    done++;
    context.progress(`${done} of ${plural(jobs.length, 'host')} done`);
    return result;
  }
  const results = await mapInParallel(jobs, work, HOSTS_AT_ONCE);
  const succeeded = results.every((result) => result.succeeded);
  return { text: formatGroups(groupsOf(jobs, results), context.maxBytes), succeeded };
}
