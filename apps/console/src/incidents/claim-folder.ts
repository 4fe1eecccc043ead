import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, stat } from 'node:fs/promises';
import { createServer } from 'node:net';
import { codeOf, ConfigError } from '@bowline/kit';

/**
 * Makes sure that no other console uses this folder: two would overwrite each other's incidents. Gives the function that
 * lets go. It holds a name among Linux's abstract sockets, which the kernel frees however the process ends.
 */
export async function claimFolder(folder: string): Promise<() => void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if (process.platform !== 'linux') return () => {};
  const { dev, ino } = await stat(folder);
  const name = createHash('sha256').update(`${dev} ${ino}`).digest('hex');
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(`\0bowline-console-${name}`), 'listening').catch((error: unknown) => {
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    throw new ConfigError(`Another console is using ${folder}. Stop it, or give this one its own XDG_STATE_HOME.`);
  });
  return () => void server.close();
}
