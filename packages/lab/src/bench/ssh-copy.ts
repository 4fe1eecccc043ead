import { randomBytes } from 'node:crypto';
import { appendFile, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { connectStdio } from '@bowline/kit/testing';
import type { Figures, Suite } from '../measure/figures.ts';
import { peakResidentMb } from '../measure/memory.ts';
import { interleavedMedians } from '../measure/timing.ts';
import { programPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { run } from '../process/run.ts';
import type { Defer } from '../process/teardown.ts';
import { openSshPrograms, type Sshd, startSshd } from '../services/sshd.ts';

const MEGABYTE = 1e6;
const MEGABYTES = 200;
const ROUNDS = { rounds: 5, warmUp: 1 };
const NEEDLE = 'ERROR no space left on device';

/** The built server, with every question answered by a yes. */
async function startServer(sshd: Sshd, folder: string, defer: Defer) {
  const config = join(folder, 'config.json');
  const host = { name: 'web', addr: sshd.addr, user: sshd.user, identity_file: sshd.identityFile };
  const ssh = { known_hosts: sshd.knownHosts, hosts: [host], copy_paths: [folder] };
  await writeFile(config, JSON.stringify({ ssh }));
  const env = { HOME: folder, SSH_AUTH_SOCK: undefined };
  const client = await connectStdio(programPath('ssh'), ['--config', config], { env, approve: () => true });
  defer(() => client.close());
  return client;
}

/** The processor time of a process, and of the children that it has waited for, in seconds. Linux only. */
async function cpuSeconds(pid: number): Promise<{ own: number; children: number }> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
  const ticks = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 16).map(Number);
  const [user = 0, system = 0, childUser = 0, childSystem = 0] = ticks;
  return { own: (user + system) / 100, children: (childUser + childSystem) / 100 };
}

async function measureCopies(figures: Figures, sshd: Sshd, folder: string, defer: Defer): Promise<void> {
  const programs = await openSshPrograms();
  const login = ['-F', 'none', '-P', `${sshd.port}`, '-i', sshd.identityFile];
  const options = ['-S', join(programs, 'ssh'), ...login, '-o', `UserKnownHostsFile=${sshd.knownHosts}`];
  const env = { HOME: folder, PATH: process.env.PATH };
  const scp = (...ends: string[]) => {
    const addressed = ends.map((end) => end.replace(/^web:/, `${sshd.user}@127.0.0.1:`));
    return run(join(programs, 'scp'), [...options, ...addressed], { env });
  };

  const original = join(folder, 'original');
  for (let written = 0; written < MEGABYTES; written++) await appendFile(original, randomBytes(MEGABYTE));
  await scp(original, 'web:original');
  const directions = {
    up: { from: original, to: 'web:copy', result: join(sshd.home, 'copy') },
    down: { from: 'web:original', to: join(folder, 'copy'), result: join(folder, 'copy') },
  };

  for (const [direction, { from, to, result }] of Object.entries(directions)) {
    const client = await startServer(sshd, folder, defer);
    const ours = () => client.text('ssh_copy', { from, to });
    const afresh = (copy: () => Promise<unknown>) => () => rm(result, { force: true }).then(copy);
    await ours();
    await run('cmp', [original, result]);

    const before = { ours: await cpuSeconds(client.pid), scp: await cpuSeconds(process.pid) };
    const ms = await interleavedMedians({ scp: afresh(() => scp(from, to)), ours: afresh(ours) }, ROUNDS);
    const after = { ours: await cpuSeconds(client.pid), scp: await cpuSeconds(process.pid) };
    const copies = ROUNDS.rounds + ROUNDS.warmUp;
    const name = `${MEGABYTES} MB ${direction}`;
    figures.note(`${name}, scp`, ms.scp, 'ms');
    figures.note(`${name}, ssh_copy`, ms.ours, 'ms');
    figures.atMost(`${name}, against scp`, ms.ours / ms.scp, 2, '×');
    figures.note(`${name}, processor time of scp`, (after.scp.children - before.scp.children) / copies, 's');
    figures.note(`${name}, processor time of ssh_copy`, (after.ours.own - before.ours.own) / copies, 's');
    figures.atMost(`${name}, peak resident`, peakResidentMb(client.pid), 200, 'MB');
  }
}

async function measureReads(figures: Figures, sshd: Sshd, folder: string, defer: Defer): Promise<void> {
  const log = join(sshd.home, 'app.log');
  const lineOf = (index: number) =>
    `2025-01-31T09:00:00.000Z INFO GET /api/orders/${index} status=200 took=${index % 90}ms client=10.0.3.7`.padEnd(99);
  const megabyte = `${Array.from({ length: MEGABYTE / 100 }, (_, index) => lineOf(index)).join('\n')}\n`;
  for (let written = 0; written < MEGABYTES; written++) await appendFile(log, megabyte);
  await appendFile(log, `${NEEDLE}\n`);

  const client = await startServer(sshd, folder, defer);
  const find = (args: object) => async () => {
    const text = await client.text('ssh_read', { host: 'web', path: log, ...args });
    if (!text.includes(NEEDLE)) throw new Error(`The last line of the log is missing from: ${text.slice(-200)}`);
  };
  const ms = await interleavedMedians({ filter: find({ filter: 'error' }), end: find({ offset: -50 }) }, ROUNDS);
  figures.note(`ssh_read, filter on a ${MEGABYTES} MB log`, ms.filter, 'ms');
  figures.note('ssh_read, its last 50 lines', ms.end, 'ms');
  figures.note('ssh_read, peak resident', peakResidentMb(client.pid), 'MB');
}

export const suite: Suite = async (figures, defer) => {
  const sshd = await startSshd();
  defer(sshd.stop);
  const { path: folder, remove } = tempFolder('bench');
  defer(remove);
  await measureCopies(figures, sshd, folder, defer);
  await measureReads(figures, sshd, folder, defer);
};
