import { messageOf, plural, untilAborted } from '@bowline/kit';
import type { Connection } from '../connection/connection.ts';
import { NotSentError, withConnection } from '../connection/with-connection.ts';
import type { Host } from '../hosts/hosts.ts';
import { routeOf } from '../target.ts';
import { execute, type Execution, type CommandRequest, type OutputHandlers } from './execution.ts';
import { kill } from './kill.ts';

const NOT_REPEATED = 'It was not sent again: check what it did before you repeat it.';
/** A command that is interrupted on its way to the host gets this long to arrive, so that it can be killed. */
const ARRIVAL_WAIT_MS = 500;

export interface Outcome {
  /** How the command ended, in words: the first line of the result. */
  ending: string;
  succeeded: boolean;
  exitCode?: number;
  /** Set if the command certainly did not start. */
  notStarted?: boolean;
  passwordWasRefused?: boolean;
}

export interface Limits {
  /** Covers the login too. */
  seconds: number;
  signal: AbortSignal;
}

/** The time-out or a cancellation, whichever comes first. */
interface Interruption {
  signal: AbortSignal;
  /** Why the signal fired. */
  reason(): string;
}

const failed = (ending: string): Outcome => ({ ending, succeeded: false });

function outcomeOf({ exit, sudo }: Execution, connection: Connection): Outcome {
  if (exit && sudo && !sudo.hasStarted) {
    return { ...failed(sudo.refusal()), notStarted: true, passwordWasRefused: sudo.passwordWasRefused };
  }
  if (exit && 'code' in exit)
    return { ending: `exit code ${exit.code}`, succeeded: exit.code === 0, exitCode: exit.code };
  if (exit) return failed(`killed by ${exit.signal}`);
  return connection.isOpen()
    ? failed('The host ended the command without an exit code, as some network devices do. Judge it by its output.')
    : failed(`The connection was lost while the command ran, and it may still be running. ${NOT_REPEATED}`);
}

function failedToStart(error: unknown, interruption: Interruption): Outcome {
  if (/pseudo-terminal/.test(messageOf(error))) {
    return {
      ...failed('The host gave no terminal, so the command was not run. Try without pty.'),
      notStarted: true,
    };
  }
  const cause = interruption.signal.aborted
    ? `${interruption.reason()}: the host did not answer.`
    : 'The host refused the command or hung up.';
  return failed(`${cause} The command may have started. ${NOT_REPEATED}`);
}

/** Throws a NotSentError if the host has certainly not seen the command. */
async function runOn(
  connection: Connection,
  request: CommandRequest,
  output: OutputHandlers,
  interruption: Interruption,
): Promise<Outcome> {
  const { signal } = interruption;
  const sentAt = performance.now();
  const starting = execute(connection.client, request, output);
  const waitForArrival = () => untilAborted(starting, AbortSignal.timeout(ARRIVAL_WAIT_MS));
  let execution: Execution;
  try {
    execution = await untilAborted(starting, signal).catch(waitForArrival);
  } catch (error) {
    connection.close();
    if (error instanceof NotSentError) throw error;
    return failedToStart(error, interruption);
  }

  try {
    await untilAborted(execution.closed, signal);
    return outcomeOf(execution, connection);
  } catch {
    const leftoverNote = execution.exit
      ? ` The command had ended (${outcomeOf(execution, connection).ending}), but left a process holding its output.`
      : '';
    const killed = await kill(connection, execution, { sentAt, sudo: request.sudo });
    if (!killed) connection.close();
    const killNote = killed
      ? 'Its process group was killed.'
      : 'It could not be killed and MAY STILL BE RUNNING: the host may have stopped answering or have a restricted shell or none, or the process may have another owner (sudo).';
    return failed(`${interruption.reason()}.${leftoverNote} ${killNote}`);
  }
}

/** Runs a command at most once. It throws only if the command was not sent. */
export async function runCommand(
  host: Host,
  request: CommandRequest,
  output: OutputHandlers,
  { seconds, signal: cancellation }: Limits,
): Promise<Outcome> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), seconds * 1000);
  const signal = AbortSignal.any([cancellation, timeout.signal]);
  const reason = () => (cancellation.aborted ? 'Cancelled' : `Timed out after ${plural(seconds, 'second')}`);
  try {
    const outcome = await withConnection(host, signal, (connection) =>
      runOn(connection, request, output, { signal, reason }),
    );
    if (outcome.passwordWasRefused) request.sudo?.noteRefused(host.target.name);
    else if (outcome.exitCode !== undefined) request.sudo?.noteAccepted(host.target.name);
    return outcome;
  } catch (error) {
    const route = routeOf(host.target);
    if (signal.aborted) {
      throw new Error(`${reason()} while waiting for ${route} to let us in. The command was not sent.`, {
        cause: error,
      });
    }
    if (!(error instanceof NotSentError)) throw error;
    throw new Error(`${route} opened no session, so the command was not sent: ${messageOf(error)}`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}
