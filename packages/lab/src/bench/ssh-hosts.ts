// One command on 20 hosts, with no connection open beforehand on either side.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { connectStdio } from '@bowline/kit/testing';
import type { Suite } from '../measure/figures.ts';
import { median } from '../measure/timing.ts';
import { programPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { run } from '../process/run.ts';
import { openSshPrograms, type Sshd, startSshd } from '../services/sshd.ts';

const HOSTS = 20;
const ROUNDS = 7;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const suite: Suite = async (figures, defer) => {
  const { path: folder, remove } = tempFolder('bench');
  defer(remove);
  const servers: Sshd[] = [];
  for (let count = 0; count < HOSTS; count++) {
    const sshd = await startSshd();
    defer(sshd.stop);
    servers.push(sshd);
  }
  const knownHosts = join(folder, 'known_hosts');
  await writeFile(knownHosts, await Promise.all(servers.map((sshd) => readFile(sshd.knownHosts))));
  const hosts = servers.map(({ addr, user, identityFile }, index) => ({
    name: `web${index}`,
    addr,
    user,
    identity_file: identityFile,
  }));
  const config = join(folder, 'config.json');
  await writeFile(config, JSON.stringify({ ssh: { known_hosts: knownHosts, hosts } }));
  const env = { HOME: folder, PATH: process.env.PATH, SSH_AUTH_SOCK: undefined };
  const ssh = join(await openSshPrograms(), 'ssh');

  async function withOpenSsh(options: string[]): Promise<void> {
    const runs = servers.map(({ port, user, identityFile }) => {
      const login = ['-F', 'none', '-i', identityFile, '-o', `UserKnownHostsFile=${knownHosts}`, '-p', String(port)];
      return run(ssh, [...login, ...options, `${user}@127.0.0.1`, 'echo hi'], { env });
    });
    if ((await Promise.all(runs)).some((output) => output !== 'hi\n')) throw new Error('ssh did not print "hi".');
  }

  /** The first and the second call of a server that has just started. */
  async function withBowline(): Promise<{ cold: number; warm: number }> {
    const client = await connectStdio(programPath('ssh'), ['--config', config, '--confirm', 'host'], { env });
    const call = async (): Promise<void> => {
      const text = await client.text('ssh', { hosts: ['web*'], command: 'echo hi' });
      if (!text.includes(`(${HOSTS} hosts)`) || !text.endsWith('hi')) throw new Error(`Unexpected: ${text}`);
    };
    try {
      return { cold: await timed(call), warm: await timed(call) };
    } finally {
      await client.close();
    }
  }

  const rounds: Record<'usual' | 'sameExchange' | 'cold' | 'warm', number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const usual = await timed(() => withOpenSsh([]));
    // OpenSSH 9 prefers sntrup761, a post-quantum key exchange that costs far more, and that ssh2 lacks.
    const sameExchange = await timed(() => withOpenSsh(['-o', 'KexAlgorithms=curve25519-sha256']));
    rounds.push({ usual, sameExchange, ...(await withBowline()) });
  }
  const ms = (name: keyof (typeof rounds)[number]): number => median(rounds.map((round) => round[name]));
  figures.note('20 hosts, 20 parallel runs of ssh', ms('usual'), 'ms');
  figures.note('20 hosts, ssh with curve25519, as ours uses', ms('sameExchange'), 'ms');
  figures.note('20 hosts, bowline-ssh, logins included', ms('cold'), 'ms');
  figures.note('20 hosts, bowline-ssh, a second command', ms('warm'), 'ms');
  figures.atMost('20 hosts, against ssh', ms('cold') / ms('usual'), 1, '×');
};
