import type { Environment } from './environment.ts';

/** By this variable the app tells a server that it starts how long that server will run. */
export const LIFETIME_VARIABLE = 'BOWLINE_LIFETIME';

export type Lifetime = 'command' | 'chat' | 'connection' | 'server';

/**
 * Words for when a server forgets what it holds in memory, to follow "until". Undefined if that is at the end of the
 * present command.
 */
export function endOfMemory(env: Environment): string | undefined {
  switch (env[LIFETIME_VARIABLE]) {
    case 'command':
      return undefined;
    case 'chat':
      return 'this chat ends';
    case 'connection':
      return 'this connection to Bowline ends';
    default:
      return 'this server stops';
  }
}
