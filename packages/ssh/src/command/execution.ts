import type { EventEmitter } from 'node:events';
import { byteLength, UsageError } from '@bowline/kit';
import type { Client, ClientChannel } from 'ssh2';
import { BEFORE_SENDING, NotSentError } from '../connection/with-connection.ts';
import type { Sudo } from './sudo.ts';
import { SudoDialogue } from './sudo-dialogue.ts';

/** Wide, so that programs do not fold or cut their lines; dumb, so that they print no colours. */
const TERMINAL = { term: 'dumb', cols: 200, rows: 50 };
/** Linux's terminal silently drops the rest of a longer line. */
const MAX_TYPED_LINE_BYTES = 4095;
/** With its framing, a command must fit in the 32 KB packet that every server takes. */
export const MAX_COMMAND_BYTES = 32_000;
const CTRL_D = '\x04';

export interface CommandRequest {
  command: string;
  stdin?: string | undefined;
  pty?: boolean | undefined;
  sudo?: Sudo | undefined;
}

export interface OutputHandlers {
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
  /** Set if the command goes through sudo. */
  sudo?: SudoDialogue | undefined;
}

interface ChannelInternals {
  outgoing: { id: number; state: string };
  _client: { _protocol: { signal(channel: number, name: string): void } };
}

const whenEmitted = (emitter: EventEmitter, event: string): Promise<unknown> =>
  new Promise((resolve) => emitter.once(event, resolve));

function watchChannel(channel: ClientChannel, output: OutputHandlers): Execution {
  const execution: Execution = {
    exited: whenEmitted(channel, 'exit'),
    closed: Promise.all([whenEmitted(channel, 'close'), whenEmitted(channel.stderr, 'close')]),
    requestKill() {
      // `channel.signal()` does nothing once stdin has ended, though the protocol allows it.
      const { outgoing, _client } = channel as unknown as ChannelInternals;
      if (['open', 'eof'].includes(outgoing.state)) _client._protocol.signal(outgoing.id, 'KILL');
    },
  };
  channel.on('exit', (code: number | null, signal?: string) => {
    execution.exit = code === null ? { signal: signal ?? 'a signal' } : { code };
  });
  channel.on('data', (chunk: Buffer) => output.stdout(chunk));
  channel.stderr.on('data', (chunk: Buffer) => output.stderr(chunk));
  // Writing stdin fails if the command does not read it, which is no fault.
  channel.on('error', () => {});
  return execution;
}

/** Ctrl-D ends a terminal's input only at the start of a line. Within a line it takes two: the first sends the line. */
function withEndOfFile(text: string): string {
  const isAtLineStart = text === '' || text.endsWith('\n');
  return isAtLineStart ? text + CTRL_D : text + CTRL_D + CTRL_D;
}

/** Throws if the command or its input could not reach the host whole. */
export function checkCanBeSent({ command, stdin = '', pty, sudo }: CommandRequest): void {
  if (sudo && byteLength(new SudoDialogue(sudo).commandLine(command)) > MAX_COMMAND_BYTES) {
    throw new UsageError('Quoted for sudo, the command is over 32,000 bytes: pass a script as stdin to sh.');
  }
  if (!pty || stdin.split(/[\r\n]/).every((line) => byteLength(line) <= MAX_TYPED_LINE_BYTES)) return;
  throw new UsageError(`A terminal would cut a line of stdin at ${MAX_TYPED_LINE_BYTES} bytes. Leave pty out.`);
}

function sendInput(channel: ClientChannel, text: string, pty: boolean | undefined): void {
  // A terminal's channel stays open. Otherwise sshd would hang the terminal up as soon as the program closed it, and
  // kill a program that does so just before it exits, as cat does.
  if (pty) channel.write(withEndOfFile(text));
  else channel.end(text);
}

/** Puts the dialogue with sudo in front of the command's own output and input. */
function throughSudo(
  dialogue: SudoDialogue,
  channel: ClientChannel,
  { stdin = '', pty }: CommandRequest,
  output: OutputHandlers,
): OutputHandlers {
  const actions = {
    send: (text: string) => channel.write(text),
    giveUp: () => sendInput(channel, '', pty),
    begin: () => sendInput(channel, stdin, pty),
  };
  const stream = pty ? 'stdout' : 'stderr';
  return { ...output, [stream]: (chunk: Buffer) => output[stream](dialogue.hear(chunk, actions)) };
}

/** Sends the command, exactly as it is unless it goes through sudo, and resolves once the host has taken it. */
export function execute(client: Client, request: CommandRequest, output: OutputHandlers): Promise<Execution> {
  const { command, stdin = '', pty, sudo } = request;
  const dialogue = sudo && new SudoDialogue(sudo);
  return new Promise<Execution>((resolve, reject) => {
    client.exec(dialogue?.commandLine(command) ?? command, pty ? { pty: TERMINAL } : {}, (error, channel) => {
      if (error) return reject(error);
      // Listen before this callback returns: the exit status may be in the same packet.
      const execution = watchChannel(channel, dialogue ? throughSudo(dialogue, channel, request, output) : output);
      execution.sudo = dialogue;
      resolve(execution);
      if (!dialogue) sendInput(channel, stdin, pty);
    });
  }).catch((error: Error) => {
    throw BEFORE_SENDING.test(error.message) ? new NotSentError(error.message) : error;
  });
}
