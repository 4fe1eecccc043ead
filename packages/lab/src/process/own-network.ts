import { messageOf, Unavailable } from '../unavailable.ts';
import { run } from './run.ts';

/** The flags of `unshare` for a network of one's own. */
export const OWN_NETWORK = ['--map-root-user', '--net'];
/** With the folders in which `ip` lies. */
export const SYSTEM_PATH = `${process.env.PATH}:/usr/sbin:/sbin`;

/** Throws `Unavailable` unless a program can have a network of its own, and git, which each of them needs. */
export async function requireOwnNetwork(program: string): Promise<void> {
  const check = [...OWN_NETWORK, 'sh', '-c', 'ip link set lo up && git --version'];
  await run('unshare', check, { env: { PATH: SYSTEM_PATH } }).catch((error: unknown) => {
    throw new Unavailable(`${program} needs user namespaces, unshare, ip and git: ${messageOf(error)}`);
  });
}
