import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { eventually } from '../process/eventually.ts';
import { listening } from '../process/ports.ts';
import { run } from '../process/run.ts';
import { describeWith } from '../testing/describe.ts';
import { openSshPrograms, startSshd } from './sshd.ts';

describeWith(openSshPrograms, 'sshd', (programs) => {
  it('leaves no listener and no command behind, even one that outlived its connection', async () => {
    const { port, user, home, identityFile, knownHosts, restart, stop } = await startSshd();
    await restart();
    const login = ['-F', 'none', '-i', identityFile, '-o', `UserKnownHostsFile=${knownHosts}`, '-p', `${port}`];
    const pid = await run(join(programs, 'ssh'), [...login, `${user}@127.0.0.1`, 'sleep 60 >&- 2>&- & echo $!']);
    const environment = async () => readFileSync(`/proc/${pid.trim()}/environ`, 'utf8').includes(home);
    await eventually(environment);
    await stop();
    expect(await environment().catch(() => false)).toBe(false);
    await expect(listening(port)).rejects.toThrow('ECONNREFUSED');
  });
});
