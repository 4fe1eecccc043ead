import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { connectStdio } from '@bowline/kit/testing';
import type { Suite } from '../measure/figures.ts';
import { peakResidentMb } from '../measure/memory.ts';
import { interleavedMedians } from '../measure/timing.ts';
import { programPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { startControlMaster } from '../services/control-master.ts';
import { startSshd } from '../services/sshd.ts';

const GIGABYTE = 1e9;

async function expectEnding(answer: Promise<string>, ending: string): Promise<void> {
  const text = await answer;
  if (!text.trimEnd().endsWith(ending)) throw new Error(`Expected "${ending}" at the end of: ${text.slice(-200)}`);
}

export const suite: Suite = async (figures, defer) => {
  const sshd = await startSshd();
  defer(sshd.stop);
  const { path: folder, remove } = tempFolder('bench');
  defer(remove);

  const ssh = await startControlMaster(sshd, defer);
  const env = { HOME: folder, SSH_AUTH_SOCK: undefined };

  const config = join(folder, 'config.json');
  const host = { name: 'web', addr: sshd.addr, user: sshd.user, identity_file: sshd.identityFile };
  await writeFile(config, JSON.stringify({ ssh: { known_hosts: sshd.knownHosts, hosts: [host] } }));
  const client = await connectStdio(programPath('ssh'), ['--config', config, '--confirm', 'host'], { env });
  defer(() => client.close());
  const ours = (command: string) => client.text('ssh', { host: 'web', command, timeout_seconds: 500 });

  const ms = await interleavedMedians(
    {
      ssh: () => expectEnding(ssh('echo hi'), 'hi'),
      ours: () => expectEnding(ours('echo hi'), 'hi'),
    },
    { rounds: 100, warmUp: 10 },
  );
  figures.note('echo hi, ssh with ControlMaster', ms.ssh, 'ms');
  figures.note('echo hi, bowline-ssh over MCP', ms.ours, 'ms');
  figures.atMost('warm command, against ssh', ms.ours / ms.ssh, 0.75, '×');

  const start = performance.now();
  await expectEnding(ours(`yes 'a line of a log' | head -c ${GIGABYTE} && echo done`), 'done');
  figures.note('1 GB of output', (performance.now() - start) / 1000, 's');
  figures.atMost('peak resident, 1 GB of output', peakResidentMb(client.pid), 150, 'MB');
};
