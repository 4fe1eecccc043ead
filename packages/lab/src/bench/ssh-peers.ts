import { type } from 'node:os';
import type { Suite } from '../measure/figures.ts';
import { contest, footprints, type Runner, runnersFor } from '../peers/contest.ts';
import { start, type Started } from '../peers/server.ts';
import { sshServers } from '../peers/ssh.ts';
import { startControlMaster } from '../services/control-master.ts';
import { startSshd } from '../services/sshd.ts';

/** Its output is not part of it, so an answer that only repeats the command is not taken for right. */
const COMMAND = 'uname';

export const suite: Suite = async (figures, defer) => {
  const sshd = await startSshd();
  defer(sshd.stop);
  const ssh = await startControlMaster(sshd, defer);
  const servers: Started<'command'>[] = [];
  for (const server of await sshServers(sshd, COMMAND)) servers.push(await start(server, defer));

  const reference: Runner = { name: 'ssh, ControlMaster', role: 'reference', answer: () => ssh(COMMAND) };
  const [time, size] = await contest({
    job: 'warm command',
    runners: [reference, ...runnersFor(servers, 'command')],
    faultIn: (answer) => (answer.includes(type()) ? undefined : 'wrong output'),
    pace: { rounds: 40, warmUp: 5 },
  });
  // One peer answers with the output and nothing else, which no right answer can undercut.
  figures.comparisons.push(time, { ...size, isTarget: false }, ...(await footprints(servers, defer)));
};
