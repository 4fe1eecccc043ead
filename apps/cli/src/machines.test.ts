// A sysadmin's work through the built program, on machines with real sshd, sudo and certificates.
import { tempFolder } from '@bowline/lab';
import { machineCertificates } from '@bowline/lab/services/certificates';
import { type Machine, machinePrograms, startMachine } from '@bowline/lab/services/machine';
import { atFileEnd, describeWith, eventually } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { User } from './testing/user.ts';

const CONFIG = 'listen 80\nupstream 10.0.0.9:5432\npassword=Zx9-made-up-Pw41\n';
const STAGE = `
  mkdir -p /data/app/cache /var/log/app /etc/app
  head -c 15800000 /dev/zero > /data/app/cache/core.4711
  requests() { yes '2026-03-01T10:00:00Z INFO GET /cart 200 in 12 ms' | head -n 2100000; }
  { requests; echo '2026-03-01T10:00:01Z ERROR connect to 10.0.0.9:5432 refused'; requests; } > /var/log/app/app.log
  cat > /etc/app/app.conf
  chown root:www /etc/app/app.conf`;

describeWith(machinePrograms, 'a day on five machines', () => {
  let certificates;
  const machines: Machine[] = [];

  beforeAll(async () => {
    const { path, remove } = tempFolder('certificates');
    atFileEnd(remove);
    certificates = await machineCertificates(path);
    for (const name of ['web1', 'web2', 'web3', 'web4', 'web5']) {
      const machine = await startMachine({ name, ...certificates.machineOptions });
      atFileEnd(machine.stop);
      machines.push(machine);
    }
    await machines[0].asRoot(STAGE, CONFIG);
    await machines[3].asRoot('touch /run/reboot-required');
  });

  function sysadmin(section = {}, rest = {}) {
    const login = { user: 'ops', identity_file: certificates.identityFile, sudo_password_env: 'WEB_SUDO' };
    const hosts = machines.map(({ name, addr }) => ({ name, addr, ...login }));
    const ssh = { enabled: true, known_hosts: certificates.knownHosts, hosts, ...section };
    return new User({ ssh, ...rest }, { WEB_SUDO: machines[0].sudoPassword });
  }

  it.each([
    [true, 3],
    [false, 6],
  ])('with allow_reads %s costs %i questions', async (allow_reads, count) => {
    const [web1] = machines;
    const user = sysadmin({ allow_reads });
    const questions: string[] = [];
    const client = await user.serve((question) => questions.push(question) > 0);

    expect(await client.text('ssh_diagnose', { hosts: ['web*'] })).toContain('/data/app/cache/core.4711');
    expect(Number(await web1.asRoot('stat -c %s /var/log/app/app.log'))).toBeGreaterThan(200e6);
    const errors = await client.text('ssh_read', { host: 'web1', path: '/var/log/app/app.log', filter: 'error' });
    expect(errors).toMatch(/2100001\D.*connect to 10.0.0.9:5432 refused/);
    const checked = await client.text('ssh', { hosts: ['web*'], command: 'ls /run | grep -c reboot; true' });
    expect(checked).toMatch(/=== web4 ===.*\n1\n.*=== web1, web2, web3, web5 \(4 hosts\) ===.*\n0$/s);

    const file = { host: 'web1', path: '/etc/app/app.conf' };
    expect(await client.text('ssh_read', file)).toContain('upstream 10.0.0.9:5432');
    await client.text('ssh_edit', { ...file, old: '10.0.0.9', new: '10.0.0.7', sudo: true });
    expect(questions.at(-1)).toContain('-upstream 10.0.0.9:5432\n+upstream 10.0.0.7:5432');
    const state = () => web1.asRoot('stat -c "%U:%G %a" /etc/app/app.conf; cat /etc/app/app.conf');
    expect(await state()).toBe(`root:www 644\n${CONFIG.replace('0.9', '0.7')}`);
    await client.close();

    const undo = user.terminal(['undo']);
    questions.push(await undo.until('[y/N]'));
    expect(
      questions
        .at(-1)
        .replace(/ \r\n {2}/g, ' ')
        .match(/^.*Restore .*$/gm),
    ).toEqual([
      expect.stringMatching(/Restore \/etc\/app\/app.conf on web1 as ops@\S+, AS ROOT through sudo\? \[y\/N]/),
    ]);
    undo.type('y\r');
    await undo.until('Undid the change');
    expect(await undo.status).toBe(0);
    expect(await state()).toBe(`root:www 644\n${CONFIG}`);

    expect(questions).toHaveLength(count);
    expect(user.stateText()).toContain('ssh_edit');
    expect(user.stateText() + questions.join()).not.toMatch(/made-up/);
    expect(web1.log()).toMatch(/Accepted publickey for ops .*-CERT /);
  });

  it('shows the output so far after Ctrl-C, and ends the command', async () => {
    const [web1] = machines;
    const command = 'echo "so $((1 + 1)) far"; touch /tmp/begun; sleep 600';
    const call = sysadmin().terminal(['call', 'ssh', JSON.stringify({ host: 'web1', command })]);
    await call.until('Run `echo "so $((1 + 1)) far"; touch /tmp/begun; sleep 600` on web1? [y/N]');
    call.type('y\r');
    await eventually(() => web1.asRoot('test -e /tmp/begun'));
    await call.shows(/of output\n {2}so 2 far▮$/);
    call.type('\x03');
    await call.shows(/Cancelled\. Its process group was killed\.[^]*so 2 far/);
    expect(await call.status).toBe(1);
    expect(await web1.asRoot('cat /proc/[0-9]*/comm')).not.toContain('sleep');
  });

  it('reports a rule that would allow a command', async () => {
    const { err } = await sysadmin({}, { permissions: { allow: ['ssh(df)'] } }).run(['call', 'ssh_hosts', '{}']);
    expect(err).toContain('The allow rule "ssh(df)" can never apply: each call of ssh needs a person’s yes.');
  });
});
