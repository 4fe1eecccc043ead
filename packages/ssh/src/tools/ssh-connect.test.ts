import { appendFileSync, copyFileSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { META } from '@bowline/kit';
import { connectInProcess } from '@bowline/kit/testing';
import { generateKey, openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { server } from '../server.ts';
import { agentWith, entryOf, open, openOn, ownFolder, sharedSshd } from '../testing/clients.ts';
import { listen } from '../testing/relay.ts';

describeWith(openSshPrograms, 'ssh_connect', () => {
  const sshd = sharedSshd();
  function homeWithKey() {
    const HOME = ownFolder();
    const key = join(HOME, 'Documents/my key (2).pem');
    mkdirSync(join(HOME, 'Documents'));
    copyFileSync(sshd.identityFile, key);
    return { HOME, key };
  }

  it('needs no config, shows the key file that it found, and writes nothing', async () => {
    const { HOME, key } = homeWithKey();
    const web = await open({}, { HOME });
    await web.text('ssh_connect', entryOf(sshd, { identity_file: '~Documnets/my key (2).pem', accept_host_key: true }));
    expect(web.questions[0]).toContain(`tester@${sshd.addr} with the key ${key}`);
    expect(await web.run('pwd')).toContain(sshd.home);
    expect(await web.text('ssh_hosts')).toBe(`web → tester@${sshd.addr}`);
    expect(readdirSync(HOME)).toEqual(['Documents']);
  });

  it('uses no other key file than the one that was approved', async () => {
    const { HOME, key } = homeWithKey();
    const client = await connectInProcess(server, { known_hosts: sshd.knownHosts }, { env: { HOME }, confirm: 'host' });
    const args = entryOf(sshd, { identity_file: 'my key (2).pem' });
    const { id } = await client.preview('ssh_connect', args);
    renameSync(key, join(HOME, 'my key (2).pem'));
    expect(await client.error('ssh_connect', args, { meta: { [META.previewId]: id } })).toContain(
      'not what was approved',
    );
    await client.close();
  });

  async function homeWithDefaultKeys() {
    const HOME = ownFolder();
    const [stranger, key] = ['id_ecdsa', 'id_ed25519'].map((name) => join(HOME, '.ssh', name));
    mkdirSync(join(HOME, '.ssh'));
    await generateKey(stranger, 'ecdsa');
    copyFileSync(sshd.identityFile, key);
    return { HOME, stranger, key };
  }

  it('tries the default keys, which its question names, and only if no key is named', async () => {
    const { HOME, stranger, key } = await homeWithDefaultKeys();
    const client = await open({ known_hosts: sshd.knownHosts }, { HOME });
    expect(await client.error('ssh_connect', entryOf(sshd, { identity_file: stranger }))).toContain('Cannot log in');
    expect(await client.text('ssh_connect', entryOf(sshd, { identity_file: undefined }))).toContain(`with ${key}.`);
    expect(client.questions[1]).toContain(`with the default key ${stranger} or the default key ${key}, and`);
  });

  it('tries all of the agent’s keys before the default ones', async () => {
    const { HOME } = await homeWithDefaultKeys();
    const [stranger, authorized] = [join(HOME, 'a'), join(HOME, 'b')];
    await generateKey(stranger);
    appendFileSync(sshd.authorizedKeys, `${await generateKey(authorized)}\n`);
    const client = await open({ known_hosts: sshd.knownHosts }, { HOME, ...(await agentWith(stranger, authorized)) });
    const text = await client.text('ssh_connect', entryOf(sshd, { identity_file: undefined }));
    expect(text).toContain('with the SSH agent.');
  });

  it('says in its question when the name lets files be read unasked', async () => {
    const client = await open({ known_hosts: sshd.knownHosts, allow_reads: ['web*'] });
    for (const name of ['web9', 'db9']) await client.text('ssh_connect', entryOf(sshd, { name }));
    expect(client.questions.map((question) => question.includes('READ UNASKED'))).toEqual([true, false]);
  });

  it('asks nothing when it has no key to offer', async () => {
    const client = await open({ known_hosts: sshd.knownHosts });
    const args = entryOf(sshd, { identity_file: undefined });
    expect(await client.error('ssh_connect', args)).toContain('identity_file is needed');
    expect(client.questions).toEqual([]);
  });

  it('remembers no host whose login failed', async () => {
    const client = await open({ known_hosts: sshd.knownHosts });
    expect(await client.error('ssh_connect', entryOf(sshd, { user: 'other' }))).toContain('Cannot log in');
    expect(await client.text('ssh_hosts')).toContain('no hosts yet');
  });

  it('replaces no name: configured, connected, or taken at the same moment', async () => {
    const client = await openOn(sshd);
    expect(await client.error('ssh_connect', entryOf(sshd, { name: 'WEB' }))).toContain('cannot be replaced');
    const both = await Promise.all([1, 2].map(() => client.call('ssh_connect', entryOf(sshd, { name: 'db' }))));
    expect(both.filter(({ isError }) => isError)).toHaveLength(1);
    expect(await client.error('ssh_connect', entryOf(sshd, { name: 'db' }))).toContain('cannot be replaced');
  });

  it.each(['password', 'password_env', 'jump', 'insecure_skip_host_key_check'])('takes no %s', async (key) => {
    const client = await open({ known_hosts: sshd.knownHosts });
    expect((await client.call('ssh_connect', entryOf(sshd, { [key]: 'X' }))).failure).toBe('usage');
  });

  it('goes only where allowed_addresses lets it, and refuses before asking', async () => {
    const outside = await listen(() => {});
    const client = await open({ known_hosts: sshd.knownHosts, allowed_addresses: [sshd.addr] });
    expect(await client.error('ssh_connect', entryOf(sshd, { addr: outside.addr }))).toContain(
      'outside ssh.allowed_addresses',
    );
    expect([client.questions, outside.sockets.size]).toEqual([[], 0]);
    await client.text('ssh_connect', entryOf(sshd));
  });
});
