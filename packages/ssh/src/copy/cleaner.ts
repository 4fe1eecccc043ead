// Once the connection is lost, only something on the host itself can remove an upload's temporary file.
import { quoteWord, untilAborted } from '@bowline/kit';
import type { ClientChannel } from 'ssh2';
import type { Connection } from '../connection/connection.ts';

const READY = 'bowline-cleaner-ready';
const START_WAIT_MS = 5000;
const END_WAIT_MS = 1000;

export interface Cleaner {
  /** False on a host that gives SFTP but no shell. */
  isWatching: boolean;
  /** Tells it that the file is gone, and waits for it to end. */
  dismiss(): Promise<void>;
}

/**
 * Waits for a line, and removes the file if its input ends without one. It does so twice, since the request that
 * creates the file may still be on its way through sshd. The braces make sh read all of it before it starts.
 */
function scriptFor(draft: string): string {
  return `{ draft=${quoteWord(draft)}; trap '' HUP PIPE; echo ${READY}
read -r line || { rm -f "$draft"; sleep 2; rm -f "$draft"; }; exit; }\n`;
}

function startShell({ client }: Connection): Promise<ClientChannel> {
  return new Promise((resolve, reject) => {
    client.exec('exec sh', (error, channel) => {
      if (error) return reject(error);
      channel.on('error', () => {});
      channel.stderr.resume();
      resolve(channel);
    });
  });
}

function whenReady(channel: ClientChannel): Promise<true> {
  return new Promise((resolve) => {
    let heard = '';
    channel.on('data', (chunk: Buffer) => {
      heard = heard.slice(-READY.length) + chunk.toString();
      if (heard.includes(READY)) resolve(true);
    });
  });
}

/** Starts a small sh on the host that removes `draft` if the connection ends before it is dismissed. */
export async function startCleaner(connection: Connection, draft: string, signal: AbortSignal): Promise<Cleaner> {
  const withoutShell = { isWatching: false, dismiss: () => Promise.resolve() };
  // Asking for a shell would start the forced command once more.
  if (connection.forcesCommand()) return withoutShell;
  const channel = await untilAborted(startShell(connection), signal).catch(() => undefined);
  if (!channel) {
    if (signal.aborted) connection.close();
    return withoutShell;
  }

  const closed = new Promise<false>((resolve) => channel.once('close', () => resolve(false)));
  const ready = whenReady(channel);
  channel.write(scriptFor(draft));
  const started = untilAborted(Promise.race([ready, closed]), AbortSignal.timeout(START_WAIT_MS));
  return {
    isWatching: await untilAborted(started, signal).catch(() => false),
    async dismiss() {
      channel.end('\n');
      await untilAborted(closed, AbortSignal.timeout(END_WAIT_MS)).catch(() => connection.close());
    },
  };
}
