import { messageOf, OutputBuffer, plural, untilAborted } from '@bowline/kit';
import type { Connection } from '../connection/connection.ts';
import type { Host } from '../hosts/hosts.ts';
import { routeOf } from '../hosts/target.ts';
import { execute, type Execution, NotSent, type Request, type Sinks } from './execution.ts';
import { kill } from './kill.ts';

const NOT_REPEATED = 'It was not sent again: check what it did before you repeat it.';

export interface Ending {
  ending: string;
  succeeded: boolean;
}

interface Limits {
  signal: AbortSignal;
  /** Why the signal fired. */
  interruption(): string;
}

const failed = (ending: string): Ending => ({ ending, succeeded: false });

function endingOf({ exit }: Execution, connection: Connection): Ending {
  if (exit && 'code' in exit) return { ending: `exit code ${exit.code}`, succeeded: exit.code === 0 };
  if (exit) return failed(`killed by ${exit.signal}`);
  return connection.isOpen()
    ? failed('The host ended the command without an exit code, as some network devices do. Judge it by its output.')
    : failed(`The connection was lost while the command ran, and it may still be running. ${NOT_REPEATED}`);
}

async function runOn(connection: Connection, request: Request, sinks: Sinks, limits: Limits): Promise<Ending> {
  const { signal } = limits;
  const sentAt = performance.now();
  const starting = execute(connection.client, request, sinks);
  let execution: Execution;
  try {
    // A command that is interrupted on its way gets a moment to arrive, so that it can be killed.
    execution = await untilAborted(starting, signal).catch(() => untilAborted(starting, AbortSignal.timeout(500)));
  } catch (error) {
    connection.close();
    if (error instanceof NotSent) throw error;
    if (/pseudo-terminal/.test(messageOf(error)))
      return failed('The host gave no terminal, so the command was not run. Try without pty.');
    const cause = signal.aborted
      ? `${limits.interruption()}: the host did not answer.`
      : 'The host refused the command or hung up.';
    return failed(`${cause} The command may have started. ${NOT_REPEATED}`);
  }

  try {
    await untilAborted(execution.closed, signal);
    return endingOf(execution, connection);
  } catch {
    const lingering = execution.exit
      ? ` The command had ended (${endingOf(execution, connection).ending}), but left a process holding its output.`
      : '';
    const killed = await kill(connection, execution, sentAt);
    if (!killed) connection.close();
    const fate = killed
      ? 'Its process group was killed.'
      : 'It could not be killed and MAY STILL BE RUNNING: the host may have stopped answering or have a restricted shell or none, or the process may have another owner (sudo).';
    return failed(`${limits.interruption()}.${lingering} ${fate}`);
  }
}

/** Runs a command at most once. The time-out covers the login too. */
export async function runCommand(
  { pool, target }: Host,
  request: Request,
  seconds: number,
  cancellation: AbortSignal,
): Promise<Ending & { streams: Record<string, OutputBuffer> }> {
  const [stdout, stderr] = [new OutputBuffer(), new OutputBuffer()];
  const sinks: Sinks = { stdout: (chunk) => stdout.write(chunk), stderr: (chunk) => stderr.write(chunk) };
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), seconds * 1000);
  const signal = AbortSignal.any([cancellation, timeout.signal]);
  const interruption = () => (cancellation.aborted ? 'Cancelled' : `Timed out after ${plural(seconds, 'second')}`);
  const calledAt = performance.now();

  try {
    for (;;) {
      const connection = await pool.acquire(signal);
      try {
        const ending = await runOn(connection, request, sinks, { signal, interruption });
        return { ...ending, streams: request.pty ? { terminal: stdout, stderr } : { stdout, stderr } };
      } catch (error) {
        // An old connection may have died unnoticed. If a new one fails so, the next would too.
        if (connection.openedAt < calledAt && error instanceof NotSent) continue;
        throw new Error(`${routeOf(target)} opened no session, so the command was not sent: ${messageOf(error)}`, {
          cause: error,
        });
      } finally {
        pool.release(connection);
      }
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new Error(`${interruption()} while waiting for ${routeOf(target)} to let us in. The command was not sent.`, {
      cause: error,
    });
  } finally {
    clearTimeout(timer);
  }
}
