import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Authority,
  type CertificateOptions,
  createAuthority,
  machineCertificates,
} from '@bowline/lab/services/certificates';
import { machinePrograms } from '@bowline/lab/services/machine';
import { generateKey, openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith, run, tempFolder } from '@bowline/lab/testing';
import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { parseCertificate } from '../keys/certificate.ts';
import { parseKeyLine } from '../keys/key-blob.ts';
import { entryOf, fileWith, knownLine, loginsAt, open, ownFolder, ownSshd, sharedSshd } from '../testing/clients.ts';
import { doctorOf } from '../testing/doctor.ts';
import { ownMachine } from '../testing/machines.ts';
import { hostCertificateFault } from './host-certificate.ts';

describeWith(openSshPrograms, 'host certificates', (programs) => {
  const sshd = sharedSshd({ hostCertificates: true, config: ['RekeyLimit 64K'] });
  let authority: Authority;
  beforeAll(async () => {
    const { path, remove } = tempFolder();
    authority = await createAuthority(join(path, 'authority'));
    return remove;
  });
  const keygen = (...args: string[]) => run(join(programs, 'ssh-keygen'), args);
  const forHost = { principals: ['127.0.0.1'] };
  async function certify(options: Partial<CertificateOptions> = {}, by = authority) {
    await by.signHost(sshd.hostKeyFiles[0], { ...forHost, ...options });
    await sshd.restart();
  }
  const knowing = (text = authority.knownHostsLine(), more = {}, server = sshd) =>
    open({ known_hosts: fileWith(text), hosts: [entryOf(server)], ...more });

  /** The refusal of a command, once it has checked that accept_host_key changes nothing and nobody logged in. */
  async function refusal(text?: string, more?: object) {
    const web = await knowing(text, more);
    const before = loginsAt(sshd);
    const failure = await web.fail('true');
    const withFlag = await web.error('ssh_connect', entryOf(sshd, { name: 'new', accept_host_key: true }));
    const verdictOf = (message: string) => message.replace(/of (?:web|new)|clock says \S+/g, '');
    expect(verdictOf(withFlag)).toBe(verdictOf(failure));
    expect(loginsAt(sshd)).toBe(before);
    return failure;
  }
  function flipBit(file: string, offsetIn: (blob: Buffer) => number) {
    const [type, base64] = readFileSync(file, 'utf8').split(/\s/);
    const blob = Buffer.from(base64, 'base64');
    blob[offsetIn(blob)] ^= 1;
    writeFileSync(file, `${type} ${blob.toString('base64')}\n`);
  }

  it.each([
    ['ecdsa', 'ecdsa-sha2-nistp256'],
    ['rsa', 'rsa-sha2-512'],
    ['rsa', 'rsa-sha2-256'],
  ])('vouch for a host that shows nothing else: %s, by %s', async (type, algorithm) => {
    const config = [`HostKeyAlgorithms ${algorithm}-cert-v01@openssh.com`];
    const server = await ownSshd({ hostKeyTypes: [type], hostCertificates: true, config });
    const signer = await createAuthority(join(ownFolder(), 'authority'), type);
    await signer.signHost(server.hostKeyFiles[0], { ...forHost, options: type === 'rsa' ? ['-t', algorithm] : [] });
    await server.restart();
    await (await knowing(signer.knownHostsLine(), {}, server)).run('true');
    const byPlainKey = await knowing(knownLine(server.addr, server.hostKeys[0]), {}, server);
    expect(await byPlainKey.run('true')).toContain('exit code 0');
  });

  it.each([
    ['a line with the port', () => `[127.0.0.1]:${sshd.port}`, ['127.0.0.1']],
    ['a line without it', () => 'proxy.example.com,127.0.0.*', ['other', '127.0.0.1']],
    ['a principal with a wildcard', () => '*', ['127.0.*']],
  ])('vouch by %s', async (_, hosts, principals) => {
    await certify({ principals });
    const client = await knowing(authority.knownHostsLine(hosts()));
    expect(await client.text('ssh_connect', entryOf(sshd, { name: 'new' }))).toContain('certified by an authority');
  });

  it.each([
    [{ validity: '20200101Z:20200102Z' }, /expired at 2020-01-02T00:00:00Z/],
    [{ validity: '+1h:forever' }, /is not valid before/],
    [{ principals: ['db1', '127.0.0.11', '\x1b[2J'] }, /is for db1, 127.0.0.11, \\x1b\[2J, not for 127.0.0.1\./],
    [{ principals: [] }, /names no host/],
    [{ options: ['-O', 'critical:new@example.com'] }, /unknown critical option new@example.com/],
  ])('are refused, even with the flag: %j', async (options, verdict) => {
    await certify(options);
    expect(await refusal()).toMatch(verdict);
  });

  it('are refused if signed with SHA-1', async () => {
    const old = await createAuthority(join(ownFolder(), 'authority'), 'rsa');
    await certify({ options: ['-t', 'ssh-rsa'] }, old);
    expect(await refusal(old.knownHostsLine())).toMatch(/signed with SHA-1/);
  });

  // sshd will not serve these, so the check is called on what ssh-keygen wrote.
  it.each([
    ['ed25519', []],
    ['rsa', []],
    ['ecdsa', ['-b', '384']],
    ['ecdsa', ['-b', '521']],
  ])('are refused if altered, or made for a user: %s %j', async (type, size) => {
    const faultOf = (file: string) =>
      hostCertificateFault(parseCertificate(parseKeyLine(readFileSync(file, 'utf8'))), '127.0.0.1');
    const signer = await createAuthority(join(ownFolder(), 'authority'), type, ...size);
    const key = join(ownFolder(), 'key');
    await generateKey(key);
    for (const offsetIn of [(blob: Buffer) => blob.indexOf('lab'), (blob: Buffer) => blob.length - 5]) {
      const file = await signer.signHost(key, forHost);
      expect(faultOf(file)).toBeUndefined();
      flipBit(file, offsetIn);
      expect(faultOf(file)).toBe('has a false signature');
    }
    expect(faultOf(await signer.signUser(key, forHost))).toBe('is for a user, not for a host');
  });

  it('do not vouch by another authority, one for other hosts, or one listed as a plain key', async () => {
    await certify();
    const other = await createAuthority(join(ownFolder(), 'other'));
    const unknown = /is unknown.*which no @cert-authority line trusts/;
    expect(await (await knowing(other.knownHostsLine())).fail('true')).toMatch(unknown);
    const elsewhere = other.knownHostsLine() + authority.knownHostsLine('*.example.com');
    expect(await (await knowing(elsewhere)).fail('true')).toMatch(unknown);
    const asPlainKey = other.knownHostsLine() + knownLine(sshd.addr, authority.publicKey);
    expect(await (await knowing(asPlainKey)).fail('true')).toContain('has changed');
  });

  it('are not needed for a key that is listed, and replace one that is out of date', async () => {
    await certify({ validity: '-2h:-1h' });
    await (await knowing(authority.knownHostsLine() + knownLine(sshd.addr, sshd.hostKeys[0]))).run('true');
    await certify();
    const stale = knownLine(sshd.addr, await generateKey(join(ownFolder(), 'old')));
    expect(await (await knowing(authority.knownHostsLine() + stale)).run('true')).toContain('exit code 0');
  });

  it('are refused by @revoked of the key or the authority, even if the key is listed', async () => {
    await certify();
    const known = authority.knownHostsLine() + knownLine(sshd.addr, sshd.hostKeys[0]);
    expect(await refusal(`${known}@revoked * ${sshd.hostKeys[0]}`)).toMatch(/\) is revoked in .*file:3/);
    expect(await refusal(`${known}@revoked * ${authority.publicKey}`)).toMatch(/authority is revoked in .*file:3/);
  });

  it('are refused by a KRL, and all are if that cannot be read', async () => {
    const revoked_host_keys = join(ownFolder(), 'krl');
    await keygen('-k', '-f', revoked_host_keys, '-s', `${authority.file}.pub`, fileWith('serial: 7'));
    await certify({ options: ['-z', '8'] });
    await (await knowing(undefined, { revoked_host_keys })).run('true');
    await certify({ options: ['-z', '7'] });
    expect(await refusal(undefined, { revoked_host_keys })).toMatch(/is revoked in .*krl/);

    const missing = { revoked_host_keys: `${revoked_host_keys}.gone` };
    expect(await refusal(undefined, missing)).toMatch(/so no host key is trusted/);
    expect(await doctorOf(missing)).toMatch(/^fail .*so no host key is trusted/m);
  });

  it('may expire while a connection is in use', async () => {
    await certify();
    const web = await knowing();
    await web.run('true');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * 3600_000 });
    onTestFinished(() => void vi.useRealTimers());
    // This is enough for sshd to renew the session's keys, and show its certificate again.
    expect(await web.run('seq 100000')).toMatch(/100000$/);
  });

  it('need an authority whose kind is supported, as doctor says', async () => {
    const type = 'sk-ssh-ed25519@openssh.com';
    const fido = Buffer.concat([Buffer.of(0, 0, 0, type.length), Buffer.from(type)]).toString('base64');
    const known_hosts = fileWith(`${authority.knownHostsLine()}@cert-authority * ${type} ${fido}`);
    expect(await doctorOf({ known_hosts })).toMatch(/^warn .*2 for @cert-authority\n.*file:2 is of no use.*FIDO/m);
  });
});

describeWith(machinePrograms, 'a machine with certificates', () => {
  it('needs neither authorized_keys nor a known key', async () => {
    const { machineOptions, identityFile, knownHosts } = await machineCertificates(ownFolder());
    const machine = await ownMachine(machineOptions);
    const entry = { name: 'web', addr: machine.addr, user: machine.user, identity_file: identityFile };
    expect(await (await open({ known_hosts: knownHosts, hosts: [entry] })).run('whoami')).toMatch(/ops$/);
  });
});
