import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { META, schemaParts } from '@bowline/kit';
import { catalogueFaults, connectHttp, connectStdio, startHttp } from '@bowline/kit/testing';
import { openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith, programPath, run } from '@bowline/lab/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { sshSection } from './config.ts';
import { entryOf, fileWith, open, sharedSshd } from './testing/clients.ts';

const web = { name: 'web', addr: 'web.example.com', user: 'ops' };

describe('the tools', () => {
  it('follow the rules for all tools, and only the list is a read', async () => {
    const tools = await (await open({ copy_paths: ['/srv'] })).tools();
    expect(catalogueFaults(tools)).toEqual([]);
    expect(Object.fromEntries(tools.map(({ name, _meta }) => [name, _meta[META.effect]]))).toEqual({
      ssh: 'always-ask',
      ssh_connect: 'always-ask',
      ssh_hosts: 'read',
      ssh_diagnose: 'always-ask',
      ssh_read: 'always-ask',
      ssh_copy: 'always-ask',
      ssh_edit: 'always-ask',
      ssh_write: 'always-ask',
      ssh_undo: 'always-ask',
    });
  });

  it('gain two reads with allow_reads, and no more', async () => {
    const tools = await (await open({ allow_reads: ['web*'], copy_paths: ['/srv'] })).tools();
    const reads = tools.filter(({ _meta }) => _meta[META.effect] !== 'always-ask');
    expect(reads.map(({ name }) => name)).toEqual(['ssh_hosts', 'ssh_diagnose', 'ssh_read']);
  });

  it('lack ssh_connect when no address is allowed', async () => {
    const client = await open({ allowed_addresses: [] });
    expect((await client.tools()).map(({ name }) => name)).not.toContain('ssh_connect');
    expect(await client.error('ssh_connect', web)).toContain('switched off');
  });

  it('list many hosts within 8 KB, and say how to see the rest', async () => {
    const client = await open({ hosts: Array.from({ length: 2000 }, (_, n) => ({ ...web, name: `web${n}` })) });
    const text = await client.text('ssh_hosts');
    expect(Buffer.byteLength(text)).toBeLessThan(8000);
    expect(text).toMatch(/^web0 → .*\d+ more are left out. Narrow the list with filter.$/s);
    expect(await client.text('ssh_hosts', { filter: 'WEB1999' })).toBe('web1999 → ops@web.example.com');
  });
});

describe('the config', () => {
  it.each([
    [{ hosts: [web, web] }, 'earlier host'],
    [{ hosts: [{ name: 'web' }] }, 'required, unless ssh_config'],
    [{ hosts: [{ ...web, addr: 'ops@web' }] }, 'host:port'],
    [{ hosts: [{ ...web, jump: 'wbe' }] }, 'Did you mean "web"'],
    [{ hosts: [{ ...web, jump: 'web' }] }, 'leads back'],
    [{ hosts: [{ ...web, password_env: 'not a name!' }] }, 'not its value'],
    [{ hosts: [{ ...web, identityfile: 'key' }] }, 'identity_file'],
    [{ allowed_addresses: ['192.0.2.0/33'] }, 'a range such as'],
  ])('explains %j', async (section, problem) => {
    expect(await (await open(section)).error('ssh_hosts')).toContain(problem);
  });

  it('tells the app what to hide, and accepts its own output', () => {
    const env = { HOME: '/home/ops' };
    const schema = sshSection.schema(schemaParts('/project', env));
    const config = schema.parse({
      hosts: [{ ...web, identity_file: 'key', password_env: 'WEB_PASSWORD', sudo_password_env: 'WEB_SUDO' }],
    });
    expect(schema.parse(JSON.parse(JSON.stringify(config)))).toEqual(config);
    expect(config).toMatchObject({ enabled: false, known_hosts: '/home/ops/.ssh/known_hosts' });
    expect(sshSection.secretVariables(config)).toEqual(['WEB_PASSWORD', 'WEB_SUDO']);
    expect(sshSection.credentialPaths(config, env)).toEqual(['/home/ops/.ssh', '/project/key']);
  });

  it('in the manual is valid', async () => {
    const manual = readFileSync(join(import.meta.dirname, '../../../docs/ssh-hosts.md'), 'utf8');
    const { ssh } = JSON.parse(/```json\n(.*?)```/s.exec(manual)[1]);
    expect(sshSection.schema(schemaParts('/', {})).parse(ssh).hosts).toHaveLength(4);
  });
});

describeWith(openSshPrograms, 'the built program', () => {
  const sshd = sharedSshd({ config: ['Ciphers chacha20-poly1305@openssh.com'] });
  const program = programPath('ssh');
  const configOf = (...hosts: object[]) => [
    '--config',
    fileWith(JSON.stringify({ ssh: { known_hosts: sshd.knownHosts, hosts } })),
  ];

  it('runs a command over stdio', async () => {
    const client = await connectStdio(program, configOf(entryOf(sshd)), { approve: () => true });
    onTestFinished(() => client.close());
    expect(await client.text('ssh', { host: 'web', command: 'echo hi' })).toBe('exit code 0\n--- stdout ---\nhi');
  });

  it('keeps a connected host from another client over HTTP', async () => {
    const served = await startHttp(program, [...configOf(), '--http', '0'], {
      BOWLINE_HTTP_TOKEN: 'a-token-for-this-test',
    });
    onTestFinished(() => served.stop());
    const options = { token: 'a-token-for-this-test', approve: () => true };
    const [one, other] = await Promise.all([1, 2].map(() => connectHttp(`${served.url}/mcp`, options)));
    await one.text('ssh_connect', entryOf(sshd));
    expect(await other.error('ssh', { host: 'web', command: 'true' })).toContain('No host is named');
    await Promise.all([one.close(), other.close()]);
  });

  it('lists each host in doctor, and marks those that skip the check', async () => {
    const config = configOf(entryOf(sshd), entryOf(sshd, { name: 'lax', insecure_skip_host_key_check: true }));
    const [first, second] = (await run(process.execPath, [program, 'doctor', ...config])).split('\n');
    expect(first).toMatch(new RegExp(`web → tester@${sshd.addr}$`));
    expect(second).toContain(`lax → tester@${sshd.addr} (HOST KEY NOT CHECKED)`);
  });
});
