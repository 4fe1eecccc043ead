import { setMaxListeners } from 'node:events';
import { messageOf, untilAborted } from '@bowline/kit';
import type { SFTPWrapper } from 'ssh2';
import type { Connection } from '../connection/connection.ts';
import { BEFORE_SENDING, NotSentError, withConnection } from '../connection/with-connection.ts';
import type { Host } from '../hosts/hosts.ts';
import { Sftp } from './sftp.ts';

const CLOSE_WAIT_MS = 1000;
const NOT_SFTP = /^(?:Packet length|Invalid packet length|Unknown packet type|Expected VERSION)/;

function explainNoSftp(error: unknown, host: string, connection: Connection): Error {
  const reason = messageOf(error);
  if (!connection.isOpen() || BEFORE_SENDING.test(reason))
    return new NotSentError(`${host} opened no session: ${reason}.`);
  const problem = NOT_SFTP.test(reason)
    ? `${host} answered with text in place of SFTP, as it does if a login script prints something or a command is forced.`
    : `${host} does not offer SFTP (${reason}).`;
  return new Error(`${problem} Use the tool ssh, with cat, tail or grep.`);
}

function openChannel(connection: Connection, host: string): Promise<SFTPWrapper> {
  return new Promise<SFTPWrapper>((resolve, reject) => {
    connection.client.sftp((error, channel) => {
      if (error) reject(error);
      // A broken channel also fails its requests, and that is where it is reported.
      else resolve(channel.on('error', () => {}));
    });
  }).catch((error: unknown) => {
    throw explainNoSftp(error, host, connection);
  });
}

/**
 * Runs `work` in an SFTP session on one of the host's connections. The end of the session closes all its files. The
 * connection goes back to the pool only with no channel left on it.
 */
export function withSftp<Result>(
  host: Host,
  signal: AbortSignal,
  work: (sftp: Sftp, connection: Connection) => Promise<Result>,
): Promise<Result> {
  const { name, user } = host.target;
  // Each request under way listens to the signal, and Node warns of a leak past ten.
  setMaxListeners(0, signal);
  return withConnection(host, signal, async (connection) => {
    const channel = await untilAborted(openChannel(connection, name), signal).catch((error: unknown) => {
      connection.close();
      throw error;
    });
    const closed = new Promise((resolve) => channel.once('close', resolve));
    try {
      return await work(new Sftp(channel, { host: name, user }, signal), connection);
    } finally {
      channel.end();
      await untilAborted(closed, AbortSignal.timeout(CLOSE_WAIT_MS)).catch(() => connection.close());
    }
  });
}
