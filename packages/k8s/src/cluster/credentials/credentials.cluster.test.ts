import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { describeCluster, eventually, lab } from '@bowline/lab/testing';
import { describe, expect, it } from 'vitest';
import { connectK8s } from '../../testing/connect.ts';
import { folderWith, kubeconfigOf, saveKubeconfig } from '../../testing/kubeconfigs.ts';

const READ = { kind: 'sa', name: 'default', view: 'table' };
const connectAs = (user, env = {}, beside = {}) =>
  connectK8s({ kubeconfig: saveKubeconfig({ lab: { user } }, beside) }, { env });
const report = async (client) => (await client.doctor()).map(({ text }) => text).join('\n');

describeCluster('credentials', () => {
  it('may be a token, or a certificate inline or in files beside the kubeconfig', async () => {
    expect(await report(await connectK8s())).toBe(
      `mode: read-only\ncontext: lab (read-only)  namespace: default  server: ${lab.server}\nuser: ${lab.admin.name}, by token\nmetrics: none, since no Prometheus was found\nhistory of lab: none stored; it watches all namespaces while bowline console runs`,
    );
    const inline = await connectK8s({ kubeconfig: lab.certificate.kubeconfig });
    const { certFile, keyFile } = lab.certificate;
    const files = { 'pki/me.crt': readFileSync(certFile, 'utf8'), 'pki/me.key': readFileSync(keyFile, 'utf8') };
    const beside = await connectAs({ 'client-certificate': 'pki/me.crt', 'client-key': './pki/me.key' }, {}, files);
    for (const client of [inline, beside])
      expect(await report(client)).toContain('user: developer, by client certificate');
  });

  it('follow a token file as it rotates, and a kubeconfig as it changes', async () => {
    const kubeconfig = saveKubeconfig(
      { lab: { user: { tokenFile: 'token' } } },
      { token: `${lab.readOnly.token}\r\n` },
    );
    const client = await connectK8s({ kubeconfig });
    expect(await report(client)).toContain(`${lab.readOnly.name}, by token file`);
    writeFileSync(join(dirname(kubeconfig), 'token'), lab.admin.token);
    expect(await report(client)).toContain(lab.admin.name);
    copyFileSync(lab.certificate.kubeconfig, kubeconfig);
    expect(await report(client)).toContain('user: developer');
  });

  it('impersonate whom the kubeconfig says', async () => {
    const client = await connectAs({ token: lab.admin.token, as: 'zoë', 'as-groups': ['ops', 'dev'] });
    expect(await client.error('k8s_get', READ)).toContain('User "zoë" cannot list');
  });

  it('that are rejected, too weak or absent are each told apart', async () => {
    const rejected = await (await connectAs({ token: 'an-old-token' })).error('k8s_get', READ);
    expect(rejected).toMatch(/\(401\): it has expired or was rejected/);
    const weak = await (
      await connectK8s({ kubeconfig: lab.readOnly.kubeconfig })
    ).error('k8s_get', { kind: 'secrets' });
    expect(weak).toContain(`User "${lab.readOnly.name}" cannot list resource "secrets"`);
    expect(await (await connectAs({})).error('k8s_get', READ)).toContain('No credential was sent');
  });

  it('come from KUBECONFIG, whose first entry wins, else from ~/.kube/config', async () => {
    const first = saveKubeconfig({ lab: { user: { token: lab.readOnly.token }, namespace: 'kube-public' } });
    const KUBECONFIG = [join(homedir(), 'absent'), first, '', saveKubeconfig({ other: {}, lab: {} })].join(delimiter);
    const client = await connectK8s({ kubeconfig: undefined }, { env: { KUBECONFIG } });
    expect(await report(client)).toMatch(/context: lab .* namespace: kube-public .*\n.*lab-read-only/);
    expect(await client.text('k8s_get', { ...READ, context: 'other' })).toContain('in default (context other)');
    expect(await client.error('k8s_get', { ...READ, context: 'othr' })).toContain('Did you mean "other"?');

    const HOME = folderWith();
    const atHome = await connectK8s({ kubeconfig: undefined }, { env: { HOME } });
    expect(await atHome.error('k8s_get', READ)).toContain(`No Kubernetes context was found in ${HOME}/.kube/config`);
    mkdirSync(join(HOME, '.kube'));
    copyFileSync(lab.kubeconfig, join(HOME, '.kube/config'));
    expect(await report(atHome)).toContain(lab.admin.name);
  });

  it('in BOWLINE_K8S_TOKEN serve the configured context alone, wherever current-context goes', async () => {
    const contexts = { a: { user: { token: 'an-old-token' } }, b: { user: { token: 'an-old-token' } } };
    const kubeconfig = saveKubeconfig(contexts);
    const client = await connectK8s({ kubeconfig }, { env: { BOWLINE_K8S_TOKEN: lab.admin.token } });
    expect(await report(client)).toContain(lab.admin.name);
    writeFileSync(kubeconfig, JSON.stringify({ ...kubeconfigOf(contexts), 'current-context': 'b' }));
    expect(await client.error('k8s_get', READ)).toContain('(401)');
    expect(await client.text('k8s_get', { ...READ, context: 'a' })).toContain('(context a)');
    writeFileSync(kubeconfig, JSON.stringify(kubeconfigOf({ a: { cluster: { server: `${lab.server}/moved` } } })));
    expect(await client.error('k8s_get', READ)).toContain('its server has changed');
  });

  describe('from a helper', () => {
    /** Its nth run prints the file `n` of its folder, or else the file `reply`. */
    async function withHelper(replies, { before = '', exec = {}, env = {} } = {}) {
      const files = Object.entries(replies).map(([run, status]) => [run, { kind: 'ExecCredential', status }]);
      const script = `#!/bin/sh\ncd "$(dirname "$0")"; echo >> runs; env > env; ${before}\ncat $(grep -c '' runs) 2>/dev/null || cat reply`;
      const user = { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: './helper', ...exec } };
      const kubeconfig = saveKubeconfig({ plain: {}, sso: { user } }, { helper: script, ...Object.fromEntries(files) });
      const path = (name) => join(dirname(kubeconfig), name);
      chmodSync(path('helper'), 0o700);
      const client = await connectK8s({ kubeconfig }, { env });
      const runs = () => (existsSync(path('runs')) ? readFileSync(path('runs')).length : 0);
      return { client, path, runs, read: () => client.call('k8s_get', { ...READ, context: 'sso' }) };
    }
    const good = () => ({ token: lab.admin.token });

    it('are fetched at first need, once, with its variables added', async () => {
      const exec = { env: [{ name: 'REGION', value: 'north' }], provideClusterInfo: true };
      const env = { AWS_PROFILE: 'ops', BOWLINE_K8S_TOKEN: lab.readOnly.token };
      const { client, read, runs, path } = await withHelper({ reply: good() }, { exec, env });
      await client.text('k8s_get', READ);
      expect(runs()).toBe(0);
      expect(await Promise.all([read(), read()])).toMatchObject([{ isError: false }, { isError: false }]);
      await read();
      expect(runs()).toBe(1);
      const seen = readFileSync(path('env'), 'utf8');
      for (const line of ['REGION=north', 'AWS_PROFILE=ops', `"server":"${lab.server}"`]) expect(seen).toContain(line);
      expect(seen).not.toContain(lab.readOnly.token);
    });

    it('may be a certificate', async () => {
      const [clientCertificateData, clientKeyData] = [lab.certificate.certFile, lab.certificate.keyFile].map((file) =>
        readFileSync(file, 'utf8'),
      );
      const { client } = await withHelper({ reply: { clientCertificateData, clientKeyData } });
      expect(await client.error('k8s_get', { kind: 'nodes', context: 'sso' })).toContain('User "developer"');
    });

    it('are renewed as they expire, and once after a 401', async () => {
      const expiring = await withHelper({
        1: { ...good(), expirationTimestamp: new Date().toISOString() },
        reply: good(),
      });
      expect(await expiring.read()).toMatchObject({ isError: false });
      await expiring.read();
      expect(expiring.runs()).toBe(2);

      const revoked = await withHelper({ 1: { token: 'an-old-token' }, reply: good() });
      expect(await revoked.read()).toMatchObject({ isError: false });
      expect(revoked.runs()).toBe(2);

      const hopeless = await withHelper({ reply: { token: 'an-old-token' } });
      expect((await hopeless.read()).text).toContain('did not accept the credential from helper (401)');
      expect(hopeless.runs()).toBe(2);
    });

    it('hold up no other context', async () => {
      const { client, read, runs, path } = await withHelper(
        { reply: good() },
        { before: 'until [ -e go ]; do sleep 0.05; done' },
      );
      const waiting = read();
      await eventually(() => runs() === 1, { intervalMs: 20 });
      await client.text('k8s_get', READ);
      writeFileSync(path('go'), '');
      expect(await waiting).toMatchObject({ isError: false });
    });

    it('that fails come with its words, and the next call tries again', async () => {
      const before = '[ -e ok ] || { echo "The SSO session has expired. Run aws sso login." >&2; exit 255; }';
      const { read, path } = await withHelper({ reply: good() }, { before });
      expect((await read()).text).toMatch(/failed \(255\).*\nThe SSO session has expired/);
      writeFileSync(path('ok'), '');
      expect(await read()).toMatchObject({ isError: false });
    });

    it('that is missing come with its install hint', async () => {
      const { read } = await withHelper(
        {},
        { exec: { command: 'no-such-helper', installHint: 'Try: brew install it' } },
      );
      expect(await read()).toMatchObject({
        failure: 'config',
        text: 'The credential helper no-such-helper is not installed. Try: brew install it',
      });
    });
  });

  describe('by credentials_ref', () => {
    async function withRef() {
      const folder = folderWith({ 'team/prod': readFileSync(lab.readOnly.kubeconfig, 'utf8') });
      const section = { credentials_dir: folder, workspace: 'team', credentials_ref: 'prod' };
      const env = { BOWLINE_K8S_TOKEN: lab.admin.token, KUBECONFIG: lab.kubeconfig };
      return { client: await connectK8s(section, { env }), file: join(folder, 'team/prod') };
    }

    it('are the only ones in use', async () => {
      const { client } = await withRef();
      expect(await report(client)).toContain(lab.readOnly.name);
      expect(await client.error('k8s_login', { server: lab.server, token: lab.admin.token })).toContain(
        'no tool "k8s_login"',
      );
    });

    it.each([
      ['is not private to its owner', (file) => chmodSync(file, 0o640)],
      ['is empty', (file) => writeFileSync(file, '')],
      ['does not exist', (file) => rmSync(file)],
      ['is a symlink', (file) => (rmSync(file), symlinkSync(lab.kubeconfig, file))],
      ['is not a regular file', (file) => (rmSync(file), mkdirSync(file, 0o700))],
    ])('are refused from the moment that the file %s', async (fault, spoil) => {
      const { client, file } = await withRef();
      await client.text('k8s_get', READ);
      spoil(file);
      for (const kind of ['pods', 'contexts'])
        expect(await client.call('k8s_get', { kind })).toMatchObject({
          failure: 'refused',
          text: expect.stringContaining(fault),
        });
    });

    it('must be a plain name', async () => {
      const client = await connectK8s({ credentials_dir: homedir(), workspace: 'team', credentials_ref: '../prod' });
      expect(await client.error('k8s_get', READ)).toContain('must be a plain name');
    });
  });

  it('of a pod’s service account are used only with in_cluster', async () => {
    const mount = folderWith({
      token: lab.readOnly.token,
      namespace: 'kube-public',
      'ca.crt': readFileSync(lab.caFile, 'utf8'),
    });
    const { hostname, port } = new URL(lab.server);
    const env = { KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port };
    const section = { kubeconfig: undefined, service_account_dir: mount };
    expect(await (await connectK8s(section, { env })).error('k8s_get', READ)).toContain('No Kubernetes context');
    const inPod = await connectK8s({ ...section, in_cluster: true }, { env });
    expect(await report(inPod)).toMatch(/context: in-cluster .* namespace: kube-public .*\n.*lab-read-only/);
    expect(await (await connectK8s({ ...section, in_cluster: true })).error('k8s_get', READ)).toContain(
      'this is not a pod',
    );
  });
});
