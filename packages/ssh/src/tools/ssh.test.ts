import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { META } from '@bowline/kit';
import { connectInProcess } from '@bowline/kit/testing';
import { openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { server } from '../server.ts';
import { entryOf, loginsAt, openOn, ownSshd, sharedSshd } from '../testing/clients.ts';

describeWith(openSshPrograms, 'ssh', () => {
  const sshd = sharedSshd();

  it('keeps the streams apart, and judges by the exit code alone', async () => {
    const web = await openOn(sshd);
    expect(await web.run('echo out; echo error >&2')).toBe('exit code 0\n--- stdout ---\nout\n--- stderr ---\nerror');
    expect(await web.fail('exit 7')).toBe('exit code 7\n(no output)');
    expect(await web.fail('kill -TERM $$')).toBe('killed by SIGTERM\n(no output)');
  });

  it('logs in once for many commands, and starts each afresh', async () => {
    const web = await openOn(sshd);
    const before = loginsAt(sshd);
    for (let round = 0; round < 12; round++) {
      expect(await web.run('echo "$PWD [$A]"; cd /; export A=1')).toContain(`${sshd.home} []`);
    }
    expect(loginsAt(sshd) - before).toBe(1);
  });

  it('asks with the user, the address, the whole command and its input', async () => {
    const web = await openOn(sshd);
    const command = `cat # ${'long '.repeat(3000)}end`;
    await web.run(command, { stdin: 'some input' });
    for (const part of [`tester@${sshd.addr}`, command, 'some input']) expect(web.questions[0]).toContain(part);
  });

  it('shows what looks like a secret in the question, since it runs too, but not a known one', async () => {
    const web = await openOn(sshd, { password_env: 'WEB_PASSWORD' }, { WEB_PASSWORD: 'correct-horse' });
    const edge = (word) => `echo '-----${word} PRIVATE KEY-----'`;
    const stdin = `${edge('BEGIN')}\necho second\n${edge('END')}`;
    await web.run('password=correct-horse; token=x;echo${IFS}first; sh', { stdin });
    expect(web.questions[0]).toMatch(/first.*echo second/s);
    expect(web.questions[0]).not.toContain('correct-horse');
    await web.run('echo correct-horse');
    expect(web.questions[1]).not.toMatch(/unmasked|correct-horse/);
  });

  it.each([
    ['says no', { approve: () => false }, 'did not approve'],
    ['cannot be asked', {}, '--confirm host'],
  ])('does not even log in if the user %s', async (_, options, refusal) => {
    const client = await connectInProcess(server, { known_hosts: sshd.knownHosts, hosts: [entryOf(sshd)] }, options);
    const before = loginsAt(sshd);
    expect(await client.error('ssh', { host: 'web', command: 'cat /dev/null' })).toContain(refusal);
    expect(loginsAt(sshd)).toBe(before);
    await client.close();
  });

  it('refuses if the name no longer leads where the question said', async () => {
    const section = { known_hosts: sshd.knownHosts, hosts: [entryOf(sshd)] };
    const client = await connectInProcess(server, section, { confirm: 'host' });
    const args = { host: 'web', command: 'touch moved' };
    expect(await client.error('ssh', args, { meta: { [META.previewId]: 'tester@other' } })).toContain(
      'not what was approved',
    );
    expect(existsSync(join(sshd.home, 'moved'))).toBe(false);
    await client.text('ssh', args, { meta: { [META.previewId]: (await client.preview('ssh', args)).id } });
    await client.close();
  });

  it('takes a name, never an address, and no command that cannot be sent', async () => {
    const web = await openOn(sshd);
    expect(await web.fail('true', { host: sshd.addr })).toMatch(/never an address.*Known hosts: web/);
    expect(await web.fail('true', { host: 'wbe' })).toContain('Did you mean "web"?');
    expect(await web.fail(' ')).toContain('must not be empty');
    expect(await web.fail('a\0b')).toContain('NUL');
    expect(await web.fail('é'.repeat(16_001))).toContain('pass a script as stdin');
    expect(web.questions).toEqual([]);
    expect(await web.run(`echo fits #${'x'.repeat(31_989)}`)).toContain('fits');
  });

  it('passes stdin and ends it, whether or not it is read', async () => {
    const web = await openOn(sshd);
    const stdin = `${'é '.repeat(100)}\r\n`.repeat(8000);
    await web.run('cat > input', { stdin });
    expect(readFileSync(join(sshd.home, 'input'), 'utf8') === stdin).toBe(true);
    expect(await web.run('cat')).toBe('exit code 0\n(no output)');
    expect(await web.run('echo unread', { stdin })).toContain('unread');
  });

  it('gives a terminal only when asked, and ends its input too', async () => {
    const web = await openOn(sshd);
    expect(await web.fail('tty')).toContain('not a tty');
    expect(await web.run('test -t 1 && echo a && echo b >&2', { pty: true })).toBe(
      'exit code 0\n--- terminal ---\na\nb',
    );
    await web.run('cat > typed', { pty: true, stdin: 'one\ntwo', timeout_seconds: 20 });
    expect(readFileSync(join(sshd.home, 'typed'), 'utf8')).toBe('one\ntwo');
    await web.run('cat', { pty: true, timeout_seconds: 20 });
  });

  it('does not hang up on a program that closes its terminal before it exits', async () => {
    const web = await openOn(sshd);
    const command = 'cat; exec <&- >&- 2>&-; sleep 0.5; exit 4';
    expect(await web.fail(command, { pty: true, stdin: 'typed\n' })).toMatch(/^exit code 4\n/);
  });

  it('describes binary output, and says when text is not UTF-8', async () => {
    const web = await openOn(sshd);
    expect(await web.run('head -c 3000 /bin/sh; echo fine >&2')).toMatch(
      /^exit code 0\n--- stdout ---\n\[.* of binary data, not shown[^\n]*\n--- stderr ---\nfine$/,
    );
    expect(await web.run(String.raw`printf 'caf\351\n'`)).toMatch(/not UTF-8.*\ncaf\uFFFD$/);
  });

  it('refuses a line of input that a terminal would cut short', async () => {
    const web = await openOn(sshd);
    const stdin = `${'é'.repeat(2047)}x\n`;
    expect(await web.fail('cat', { pty: true, stdin: `x${stdin}` })).toContain('Leave pty out');
    expect(web.questions).toEqual([]);
    await web.run('cat > line', { pty: true, stdin });
    expect(readFileSync(join(sshd.home, 'line'), 'utf8')).toBe(stdin);
  });

  it('keeps the head and the tail of each stream, within 8 KB', async () => {
    const text = await (await openOn(sshd)).run('seq 1 500000; seq -f e%g 1 90000 >&2');
    expect(Buffer.byteLength(text)).toBeLessThan(8000);
    expect(text).toMatch(
      /stdout ---\n1\n2\n.*bytes left out.*\n500000\n--- stderr ---\ne1\n.*bytes left out.*\ne90000$/s,
    );
  });

  it('does not return a private key that a command prints', async () => {
    const text = await (await openOn(sshd)).run('cat ../host_ed25519');
    expect(text).not.toContain(readFileSync(join(sshd.home, '../host_ed25519'), 'utf8').split('\n')[2]);
  });

  it.each([
    ['/bin/bash', `a=(x 'y  z'); printf '%s\\n' "\${a[1]}" # it's`],
    ['/bin/sh', `printf '%s\\n' \\\n'y  z'`],
    ['tcsh', `set a = (x 'y  z'); echo "$a[2]"`],
  ])('runs the command as typed under %s', async (shell, command) => {
    const web = await openOn(shell === '/bin/bash' ? sshd : await ownSshd({ shell }));
    expect(await web.run(command)).toBe('exit code 0\n--- stdout ---\ny  z');
  });

  it('says so when the host gives no terminal', async () => {
    const plain = await ownSshd({ config: ['PermitTTY no'] });
    expect(await (await openOn(plain)).fail('touch ran', { pty: true })).toContain('was not run. Try without pty');
    expect(existsSync(join(plain.home, 'ran'))).toBe(false);
  });
});
