import { byteLength, UsageError } from '@bowline/kit';
import type { Client, ClientChannel } from 'ssh2';

/** Wide, so that programs do not fold or cut their lines; dumb, so that they do not paint. */
const TERMINAL = { term: 'dumb', cols: 200, rows: 50 };
/** Linux's terminal drops the rest of a longer line, and tells nobody. */
const MAX_TYPED_LINE_BYTES = 4095;
/** ssh2's words for failures before the command was sent. Any other failure may have come after it. */
const BEFORE_SENDING = /^(?:Not connected|No response from server|Channel is not open|\(SSH\) Channel open failure)/;

/** The host has certainly not seen the command. */
export class NotSent extends Error {}

export interface Request {
  command: string;
  stdin?: string | undefined;
  pty?: boolean | undefined;
}

export interface Sinks {
  stdout(chunk: Buffer): void;
  stderr(chunk: Buffer): void;
}

export interface Execution {
  /** Set once the command's own process has ended. Its children may still hold the output open. */
  exit?: { code: number } | { signal: string };
  /** Settles when `exit` is set. */
  exited: Promise<unknown>;
  /** Settles when all output has come, or the connection is lost. */
  closed: Promise<unknown>;
  /** Asks the server to kill the command's process group, which it may ignore. */
  requestKill(): void;
}

interface ChannelInternals {
  outgoing: { id: number; state: string };
  _client: { _protocol: { signal(channel: number, name: string): void } };
}

function watch(channel: ClientChannel, sinks: Sinks): Execution {
  const execution: Execution = {
    exited: new Promise((resolve) => channel.once('exit', resolve)),
    closed: Promise.all(
      [channel, channel.stderr].map((stream) => new Promise((resolve) => stream.once('close', resolve))),
    ),
    requestKill() {
      // `channel.signal()` does nothing once stdin has ended, though the protocol allows it.
      const { outgoing, _client } = channel as unknown as ChannelInternals;
      if (['open', 'eof'].includes(outgoing.state)) _client._protocol.signal(outgoing.id, 'KILL');
    },
  };
  channel.on('exit', (code: number | null, signal?: string) => {
    execution.exit = code === null ? { signal: signal ?? 'a signal' } : { code };
  });
  channel.on('data', (chunk: Buffer) => sinks.stdout(chunk));
  channel.stderr.on('data', (chunk: Buffer) => sinks.stderr(chunk));
  // A command need not read its input.
  channel.on('error', () => {});
  return execution;
}

/** A terminal's input has no end but Ctrl-D at the start of a line. Within a line, the first only hands that line over. */
const withEndOfFile = (text: string): string => text + (text === '' || text.endsWith('\n') ? '\x04' : '\x04\x04');

export function checkInputArrivesWhole({ stdin = '', pty }: Request): void {
  if (!pty || stdin.split(/[\r\n]/).every((line) => byteLength(line) <= MAX_TYPED_LINE_BYTES)) return;
  throw new UsageError(`A terminal would cut a line of stdin at ${MAX_TYPED_LINE_BYTES} bytes. Leave pty out.`);
}

/** Sends the command exactly as it is, and resolves once the host has taken it. */
export function execute(client: Client, { command, stdin = '', pty }: Request, sinks: Sinks): Promise<Execution> {
  return new Promise<Execution>((resolve, reject) => {
    client.exec(command, pty ? { pty: TERMINAL } : {}, (error, channel) => {
      if (error) return reject(error);
      // Here and now: the exit status may be in the same packet.
      resolve(watch(channel, sinks));
      channel.end(pty ? withEndOfFile(stdin) : stdin);
    });
  }).catch((error: Error) => {
    throw BEFORE_SENDING.test(error.message) ? new NotSent(error.message) : error;
  });
}
