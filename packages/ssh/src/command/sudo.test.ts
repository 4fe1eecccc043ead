import { machinePrograms } from '@bowline/lab/services/machine';
import { atTimeLimit, describeWith } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { soon } from '../testing/clients.ts';
import { openOnMachines, ownMachine, sharedMachine } from '../testing/machines.ts';

const asRoot = (command: string, more = {}) => ({ host: 'web1', command, sudo: true, ...more });
const NO_PASSWORD = { entry: { sudo_password_env: undefined } };

describeWith(machinePrograms, 'sudo', () => {
  const machine = sharedMachine({ sudoers: ['Defaults lecture=always, logfile=/var/log/sudo.log, loglinelen=0'] });

  it('runs the whole line as root, in the login shell, and shows nothing of the dialogue', async () => {
    const client = await openOnMachines([machine]);
    const command = `a=(x 'y\\n  z!'); id -un | cat\necho "\${a[1]}" >&2 # it's`;
    expect(await client.text('ssh', asRoot(command))).toBe(
      'exit code 0\n--- stdout ---\nroot\n--- stderr ---\ny\\n  z!',
    );
    expect(client.questions[0]).toContain('AS ROOT through sudo');
    expect(await machine.asRoot('cat /var/log/sudo.log')).toContain('id -un | cat');
    expect(await client.error('ssh', asRoot('exit 3'))).toBe('exit code 3\n(no output)');
  });

  it.each([false, true])('keeps the password out of the input, the output and every process (pty: %s)', async (pty) => {
    const client = await openOnMachines([machine]);
    const command = 'cat > /root/seen; cat /proc/[0-9]*/cmdline /proc/[0-9]*/environ > /root/listed 2>/dev/null; true';
    const text = await client.text('ssh', asRoot(command, { stdin: 'my input\n', pty }));
    expect(await machine.asRoot('cat /root/seen')).toBe('my input\n');
    const listed = await machine.asRoot('cat /root/listed /var/log/sudo.log');
    expect(listed).toContain('sudo');
    expect(listed).not.toContain('made-up sudo');
    expect(text + client.questions.join('')).not.toMatch(/made-up|REDACTED|bowline-/);
  });

  it('leaves no ticket by which a later command could become root', async () => {
    const client = await openOnMachines([machine]);
    await client.text('ssh', asRoot('true'));
    expect(await client.error('ssh', asRoot('exec sudo -n true', { sudo: false }))).toContain('password is required');
  });

  it('sends no password where sudo asks for none, even if the shell repeats the command line', async () => {
    const free = await ownMachine({ sudo: 'passwordless' });
    await free.asRoot(`echo 'set -x' > /home/ops/.bashrc`);
    for (const options of [{}, NO_PASSWORD]) {
      const client = await openOnMachines([free], options);
      expect(await client.text('ssh', asRoot('exec 2>/dev/null; wc -c', { stdin: 'abc' }))).toContain('stdout ---\n3');
    }
  });

  it.each([false, true])('tries a wrong password once, and runs nothing (pty: %s)', async (pty) => {
    const client = await openOnMachines([machine], { env: { WEB1_SUDO: 'not the password' } });
    await machine.asRoot(': > /var/log/sudo.log');
    const text = await client.error('ssh', asRoot('touch /root/ran', { pty, stdin: `${machine.sudoPassword}x\n` }));
    expect(text).toContain('sudo did not run the command: it did not accept the password');
    expect(await machine.asRoot('ls /root; cat /var/log/sudo.log')).toMatch(
      /^(?!.*^ran$).*1 incorrect password attempt/ms,
    );
  });

  it('says what is missing', async () => {
    const without = await openOnMachines([machine], NO_PASSWORD);
    expect(await without.error('ssh', asRoot('true'))).toMatch(/needs a password.*sudo_password_env/);
    const unset = await openOnMachines([machine], { env: { WEB1_SUDO: '' } });
    expect(await unset.error('ssh', asRoot('true'))).toContain(
      'WEB1_SUDO, named by sudo_password_env of web1, is not set',
    );
    const twoLines = await openOnMachines([machine], { env: { WEB1_SUDO: 'first-line\nsecond-line' } });
    expect(await twoLines.error('ssh', asRoot('true'))).toContain('several lines');
    expect([...unset.questions, ...twoLines.questions]).toEqual([]);
    const fromFile = await openOnMachines([machine], { env: { WEB1_SUDO: `${machine.sudoPassword}\r\n` } });
    expect(await fromFile.text('ssh', asRoot('wc -c'))).toContain('stdout ---\n0');
  });

  it('says why sudoers refuses', async () => {
    const strict = await ownMachine({ sudo: 'none' });
    const client = await openOnMachines([strict]);
    const refusalAfter = async (line: string) => {
      await strict.asRoot(`echo '${line}' >> /etc/sudoers`);
      return client.error('ssh', asRoot('true'));
    };
    expect(await refusalAfter('')).toContain('sudo did not run the command: ops is not in the sudoers file');
    expect(await refusalAfter('ops ALL=(ALL) /bin/true')).toContain('write "sudo -n COMMAND"');
    expect(await refusalAfter('Defaults requiretty\nops ALL=(ALL) ALL')).toContain('requiretty');
    expect(await client.text('ssh', asRoot('id -un', { pty: true }))).toBe('exit code 0\n--- terminal ---\nroot');
  });

  it.each([false, true])("kills root's command at the time-out (pty: %s)", async (pty) => {
    const own = await ownMachine({ sudoers: ['Defaults use_pty'] });
    const client = await openOnMachines([own]);
    const command = `trap '' HUP TERM; sleep 6161 & echo so far; wait`;
    const text = await atTimeLimit(
      (timeout_seconds) => client.error('ssh', asRoot(command, { timeout_seconds, pty })),
      /so far/,
    );
    expect(text).toContain('Its process group was killed');
    await soon(async () => expect(await own.asRoot(`cat /proc/[0-9]*/comm`)).not.toContain('sleep'));
  });

  it('passes any text through tcsh', async () => {
    const own = await ownMachine();
    await own.asRoot(`sed -i '/^ops/s,/bin/bash,/usr/bin/tcsh,' /etc/passwd; test -x /usr/bin/tcsh`);
    const client = await openOnMachines([own]);
    expect(await client.text('ssh', asRoot(`set a = (x 'y  z')\necho "$a[2] it's \\!" $uid`))).toBe(
      "exit code 0\n--- stdout ---\ny  z it's ! 0",
    );
  });
});
