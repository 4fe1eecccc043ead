import type { Connection } from './connection.ts';
import type { Pool } from './pool.ts';

/** ssh2's messages for failures before a request was sent. Any other failure may have come after it. */
export const BEFORE_SENDING =
  /^(?:Not connected|No response from server|Channel is not open|\(SSH\) Channel open failure)/;

/** The host has certainly not seen the request. */
export class NotSentError extends Error {}

/** Lends `work` a connection to the host. If that throws a `NotSentError` on a reused connection, it gets another. */
export async function withConnection<Result>(
  { pool }: { pool: Pool },
  signal: AbortSignal,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const calledAt = performance.now();
  while (true) {
    const connection = await pool.acquire(signal);
    try {
      return await work(connection);
    } catch (error) {
      if (!(error instanceof NotSentError)) throw error;
      connection.close();
      // A reused connection may have died unnoticed. If a new one fails, the next would too.
      const wasReused = connection.openedAt < calledAt;
      if (!wasReused) throw error;
    } finally {
      pool.release(connection);
    }
  }
}
