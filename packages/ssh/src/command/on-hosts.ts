// Runs one command on several hosts, and shows each distinct outcome once.
import { createHash } from 'node:crypto';
import {
  byteLength,
  type CallContext,
  fairShares,
  type Fit,
  fitOutput,
  groupBy,
  listSome,
  messageOf,
  OutputBuffer,
  plural,
  shorten,
  sumOf,
  type OutputListener,
  streamOutput,
} from '@bowline/kit';
import type { Host } from '../hosts/hosts.ts';
import { onEachHost } from '../hosts/select.ts';
import type { CommandRequest, OutputHandlers } from './execution.ts';
import { runCommand } from './run-command.ts';

/** With less room than this, an outcome shows nothing of use. */
const LEAST_BYTES_OF_A_GROUP = 200;
const NAMES_OF_A_GROUP = 30;
const FRAME_BYTES = 1000;

type Context = Pick<CallContext, 'signal' | 'maxBytes'> & OutputListener;

export interface Job {
  host: Host;
  request: CommandRequest;
}

interface CommandResult {
  ending: string;
  succeeded: boolean;
  fit: Fit;
}

interface HostResult extends CommandResult {
  name: string;
  /** Equal only if the endings and all bytes of the output were, before masking and cutting. */
  likeness: string;
}

interface Group extends CommandResult {
  names: string[];
}

/** Runs a command on one host. `observer` gets its output too. It throws only if the command was not sent. */
export async function runOnHost(
  { host, request }: Job,
  seconds: number,
  context: Context,
  observer?: OutputHandlers,
): Promise<CommandResult> {
  const { signal, redactor, maxBytes } = context;
  const buffers = { stdout: new OutputBuffer(), stderr: new OutputBuffer() };
  const into = (stream: keyof OutputHandlers) => (chunk: Buffer) => {
    buffers[stream].write(chunk);
    observer?.[stream](chunk);
  };
  const output = { stdout: into('stdout'), stderr: into('stderr') };
  const running = runCommand(host, request, output, { seconds, signal });
  const { ending, succeeded } = await streamOutput(running, Object.values(buffers), context);

  const streams = request.pty ? { terminal: buffers.stdout, stderr: buffers.stderr } : buffers;
  const fit = fitOutput(ending, streams, redactor, maxBytes);
  return { ending, succeeded, fit: request.pty ? withoutReturns(fit) : fit };
}

/** A terminal ends each line with CR LF. */
function withoutReturns(fit: Fit): Fit {
  return (maxBytes) => fit(maxBytes).replace(/\r$/gm, '');
}

function notRun(reason: string): CommandResult {
  return { ending: reason, succeeded: false, fit: (maxBytes) => shorten(reason, maxBytes) };
}

/** Runs the command on one of several hosts. It never throws. */
async function runToCompare(job: Job, seconds: number, context: Context): Promise<HostResult> {
  const hashes = { stdout: createHash('sha256'), stderr: createHash('sha256') };
  const observer: OutputHandlers = {
    stdout: (chunk) => hashes.stdout.update(chunk),
    stderr: (chunk) => hashes.stderr.update(chunk),
  };
  const result = context.signal.aborted
    ? notRun('Cancelled before its turn. The command was not sent.')
    : await runOnHost(job, seconds, context, observer).catch((error: unknown) => notRun(messageOf(error)));
  // Of copies, since a command that could not be killed may go on printing.
  const digests = Object.values(hashes).map((hash) => hash.copy().digest('hex'));
  return { ...result, name: job.host.target.name, likeness: [result.ending, ...digests].join(' ') };
}

/** Failures first, and among equals the rarer outcome first: that is where the odd one out is. */
function groupsOf(results: HostResult[]): Group[] {
  const alike = [...groupBy(results, ({ likeness }) => likeness).values()];
  const groups = alike.map((group) => ({ ...group[0], names: group.map(({ name }) => name) }));
  return groups.sort((a, b) => Number(a.succeeded) - Number(b.succeeded) || a.names.length - b.names.length);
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
  context: CallContext,
): Promise<{ text: string; succeeded: boolean }> {
  // The lines of many hosts would be a blur, so only the count of hosts is reported.
  const quiet = { ...context, progress: undefined };
  const results = await onEachHost(jobs, context.progress, (job) => runToCompare(job, seconds, quiet));
  const succeeded = results.every((result) => result.succeeded);
  return { text: formatGroups(groupsOf(results), context.maxBytes), succeeded };
}
