import { untilAborted } from '@bowline/kit';
import type { Connection } from '../connection/connection.ts';
import { execute, type Execution } from './execution.ts';
import { groupsOfCommand, LIST_PROCESSES } from './processes.ts';
import type { Sudo } from './sudo.ts';

/** How long to wait for the kill signal to work on a server that is known to pass it on. The link may be slow. */
const SIGNAL_WAIT_MS = 2000;
/** The same, on a server that may ignore the signal. */
const SHORT_SIGNAL_WAIT_MS = 400;
const CLOSE_WAIT_MS = 200;
/** Within the five seconds that a cancelled call has to wind up. */
const KILL_WAIT_MS = 4000;
const MAX_LISTING_BYTES = 16 * 1024 * 1024;

/** When a command was sent, by `performance.now()`, and whether through sudo. */
interface Sent {
  sentAt: number;
  sudo: Sudo | undefined;
}

/** The script goes in on stdin, so that the login shell, whichever it is, has only two words to understand. */
async function runBeside({ client }: Connection, script: string, sudo?: Sudo): Promise<string> {
  let output = '';
  const stdout = (chunk: Buffer) => {
    if (output.length < MAX_LISTING_BYTES) output += chunk.toString('latin1');
  };
  const execution = await execute(client, { command: 'exec sh', stdin: script, sudo }, { stdout, stderr() {} });
  await execution.closed;
  return output;
}

/** From 7.9 on, OpenSSH passes an ordinary user's signal on, unless the command is forced. */
function passesSignalsOn({ software, user }: Connection): boolean {
  const [, major, minor] = /^OpenSSH_(\d+)\.(\d+)/.exec(software) ?? [];
  const version = Number(major) * 100 + Number(minor);
  return version >= 709 && user !== 'root';
}

/** False if the host gave us no shell, or no process to kill. */
async function killFromSecondSession(connection: Connection, { sentAt, sudo }: Sent): Promise<boolean> {
  const listing = await runBeside(connection, LIST_PROCESSES);
  const groups = groupsOfCommand(listing, performance.now() - sentAt);
  if (groups.length === 0) return false;
  const script = groups.map((group) => `kill -9 -${group}\n`).join('');
  await runBeside(connection, script, sudo);
  return true;
}

const finishesBefore = (work: Promise<unknown>, signal: AbortSignal): Promise<boolean> =>
  untilAborted(work, signal).then(
    () => true,
    () => false,
  );

/** Kills a command. True only if the host then reported its end, and nothing holds its output. */
export async function kill(connection: Connection, execution: Execution, { sentAt, sudo }: Sent): Promise<boolean> {
  const deadline = AbortSignal.timeout(KILL_WAIT_MS);
  const isRoots = execution.sudo?.hasStarted ?? false;
  const signalShouldWork = passesSignalsOn(connection) && !isRoots;
  // The user's signal could end sudo at most, and the command would then be hard to find.
  if (!isRoots) execution.requestKill();
  const signalWait = AbortSignal.timeout(signalShouldWork ? SIGNAL_WAIT_MS : SHORT_SIGNAL_WAIT_MS);
  await finishesBefore(Promise.race([execution.exited, execution.closed]), signalWait);
  let closed = await finishesBefore(execution.closed, AbortSignal.timeout(CLOSE_WAIT_MS));

  // Under a forced command a second session would run that command again, in place of our script.
  const mayBeForced = connection.forcesCommand() || (signalShouldWork && !execution.exit);
  if (!closed && !mayBeForced) {
    const killing = killFromSecondSession(connection, { sentAt, sudo: isRoots ? sudo : undefined });
    const killed = await untilAborted(killing, deadline).catch(() => false);
    closed = await finishesBefore(execution.closed, killed ? deadline : AbortSignal.timeout(CLOSE_WAIT_MS));
  }
  return closed && execution.exit !== undefined && connection.isOpen();
}
