import { existsSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { run } from '../process/run.ts';
import { describeWith } from '../testing/describe.ts';
import { machinePrograms, startMachine } from './machine.ts';

describeWith(machinePrograms, 'a machine', ({ openssh }) => {
  it.each([false, true])('has real sudo, and keeps what root does to itself (BusyBox: %s)', async (busybox) => {
    const machine = await startMachine({ name: 'db1', busybox });
    onTestFinished(machine.stop);
    const login = ['-F', 'none', '-i', machine.identityFile, '-o', `UserKnownHostsFile=${machine.knownHosts}`];
    const ssh = (command, stdin) =>
      run(`${openssh}/usr/bin/ssh`, [...login, '-p', String(machine.port), 'ops@127.0.0.1', command], { stdin });

    await expect(ssh('sudo -n true')).rejects.toThrow('a password is required');
    await ssh(`sudo -S touch /etc/only-here /usr/only-here`, `${machine.sudoPassword}\n`);
    expect(await machine.asRoot('hostname; stat -c %U /etc/only-here')).toBe('db1\nroot\n');
    expect(['/etc/only-here', '/usr/only-here'].filter(existsSync)).toEqual([]);
    expect((await ssh('df --help 2>&1; true')).includes('BusyBox')).toBe(busybox);
    expect(await ssh('df -k /data')).toMatch(/data +16384 /);
  });
});
