import { untilAborted } from '@bowline/kit';
import type { Connection } from '../connection/connection.ts';
import { execute, type Execution } from './execution.ts';
import { groupsOfCommand, LIST_PROCESSES } from './processes.ts';

const SIGNAL_WAIT_MS = 500;
/** Within the five seconds that a cancelled call has to wind up. */
const KILL_WAIT_MS = 4000;
const MAX_LISTING_BYTES = 16 * 1024 * 1024;

/** The script goes in on stdin, so that the login shell, whichever it is, has only two words to understand. */
async function runScript({ client }: Connection, script: string): Promise<string> {
  let output = '';
  const stdout = (chunk: Buffer) => {
    if (output.length < MAX_LISTING_BYTES) output += chunk.toString('latin1');
  };
  const execution = await execute(client, { command: 'exec sh', stdin: script }, { stdout, stderr() {} });
  await execution.closed;
  return output;
}

/** Under a forced command a second session would run that command again, in place of our script. */
function mayBeForced({ forcesCommand, software, user }: Connection, { exit }: Execution): boolean {
  const [, major, minor] = /^OpenSSH_(\d+)\.(\d+)/.exec(software) ?? [];
  // From 7.9 on, OpenSSH passes an ordinary user's signal on unless the command is forced.
  const ignoredSignal = Number(major) * 100 + Number(minor) >= 709 && user !== 'root' && !exit;
  return forcesCommand || ignoredSignal;
}

/** Kills a command that was sent at `sentAt`. True only if the host then reported its end, and nothing holds its output. */
export async function kill(connection: Connection, execution: Execution, sentAt: number): Promise<boolean> {
  const closesWithin = (signal: AbortSignal) =>
    untilAborted(execution.closed, signal).then(
      () => true,
      () => false,
    );
  const deadline = AbortSignal.timeout(KILL_WAIT_MS);
  /** False if the host gave us no shell, or no process to kill. */
  const killFromBeside = async () => {
    const groups = groupsOfCommand(await runScript(connection, LIST_PROCESSES), performance.now() - sentAt);
    if (groups.length > 0) await runScript(connection, groups.map((group) => `kill -9 -${group}\n`).join(''));
    return groups.length > 0;
  };

  execution.requestKill();
  let closed = await closesWithin(AbortSignal.timeout(SIGNAL_WAIT_MS));
  if (!closed) {
    const killed =
      !mayBeForced(connection, execution) && (await untilAborted(killFromBeside(), deadline).catch(() => false));
    closed = await closesWithin(killed ? deadline : AbortSignal.timeout(SIGNAL_WAIT_MS));
  }
  return closed && execution.exit !== undefined && connection.isOpen();
}
