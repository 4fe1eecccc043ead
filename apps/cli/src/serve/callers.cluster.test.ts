// Several callers on one `bowline serve`, with a real API server and real sshds.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { alertmanagerRoot, startAlertmanager } from '@bowline/lab/services/alertmanager';
import { openSshPrograms, startSshd } from '@bowline/lab/services/sshd';
import { apply, atFileEnd, describeCluster, describeWith, eventually, freshNamespace } from '@bowline/lab/testing';
import { kubectl, lab, live } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { kubeconfigText, startTeamServer, teamOperator } from '../testing/team-server.ts';

const PEOPLE = { sre: { role: 'approver' }, dba: { role: 'caller' }, lead: { role: 'approver' } };
const team = { second_approver: ['prod*'] };

describeCluster('callers who share a cluster', () => {
  let namespace, operator, server, sre, dba;
  const configMap = (name, value) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { value } });
  const setting = (name, more = {}) => ({
    action: 'patch',
    kind: 'cm',
    name,
    patch: '{"data":{"value":"new"}}',
    ...more,
  });
  const valueOf = async (name) => (await live('configmap', name, namespace)).data.value;
  async function start() {
    server = await startTeamServer(operator);
    [sre, dba] = await Promise.all([server.connect('sre'), server.connect('dba')]);
  }

  beforeAll(async () => {
    namespace = await freshNamespace();
    const k8s = { enabled: true, allow_writes: true, kubeconfig: '~/kubeconfig', namespace };
    operator = teamOperator(PEOPLE, { k8s, team });
    const user = { token: lab.admin.token };
    const here = { server: lab.server, 'certificate-authority': lab.caFile };
    // By another name, the lab stands for a second cluster.
    const there = { ...here, server: lab.server.replace('127.0.0.1', 'localhost') };
    const contexts = {
      staging: { cluster: here, user },
      prod: { cluster: there, user },
      live: { cluster: there, user },
    };
    operator.write('../kubeconfig', kubeconfigText(contexts));
    await start();
  });

  it.each([
    ['staging', false],
    ['prod', true],
    ['live', true],
  ])('in the context %s, whether a write needs a second approver is %s', async (context, needsSecond) => {
    await apply(configMap(context, 'old'), namespace);
    const id = await server.ask(sre, 'k8s_apply', setting(context, { context }));
    const own = await server.approve('sre', id).then(({ state }) => state, String);
    expect(own).toMatch(needsSecond ? /second person/ : /done/);
    if (needsSecond) await server.approve('lead', id);
    expect(await valueOf(context)).toBe('new');
  });

  it('takes a login to a server outside the kubeconfig for one that could be any cluster', async () => {
    const id = await server.ask(sre, 'k8s_login', { server: 'https://127.0.0.1:1', token: 'never-sent' });
    expect((await server.question('sre', id)).needs_second_approver).toBe(true);
  });

  it.each([false, true])(
    'asks anew if the object is edited while a write waits; with a plan ID: %s',
    async (hasPlan) => {
      const name = `edited-${hasPlan}`;
      await apply(configMap(name, 'old'), namespace);
      const plan = hasPlan ? /plan: (\w+)$/.exec(await dba.text('k8s_plan', setting(name)))[1] : undefined;
      const first = await server.ask(dba, 'k8s_apply', setting(name, { plan }));
      await apply(configMap(name, 'edited'), namespace);
      const { state, replaced_by: second } = await server.approve('lead', first);
      expect([state, await valueOf(name)]).toEqual(['replaced', 'edited']);
      expect((await server.question('lead', second)).preview).toContain('edited\n');
      expect((await server.approve('lead', second)).state).toBe('done');
      expect(await valueOf(name)).toBe('new');
    },
  );

  const deployment = (name, envFrom = []) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: {
      replicas: 0,
      selector: { matchLabels: { name } },
      template: { metadata: { labels: { name } }, spec: { containers: [{ name, image: lab.image, envFrom }] } },
    },
  });

  it('asks anew if a waiting write would by now break something', async () => {
    await apply(configMap('unused', 'old'), namespace);
    const first = await server.ask(dba, 'k8s_apply', { action: 'delete', kind: 'cm', name: 'unused' });
    await apply(deployment('newcomer', [{ configMapRef: { name: 'unused' } }]), namespace);
    const { replaced_by: second } = await server.approve('lead', first);
    expect((await server.question('lead', second)).preview).toMatch(/is in use.*newcomer/);
    expect((await server.approve('lead', second)).result.failure).toBeUndefined();
  });

  it('does not record a change as undone that was taken back only in part', async () => {
    const write = async (args) => (await server.approve('lead', await server.ask(dba, 'k8s_apply', args))).result;
    await apply([configMap('stays', 'old'), configMap('goes', 'old')], namespace);
    const manifest = ['stays', 'goes'].map((name) => JSON.stringify(configMap(name, 'new'))).join('\n---\n');
    const { change } = await write({ action: 'apply', manifest, force: true });
    await kubectl(['delete', 'configmap', 'goes', '-n', namespace]);
    const { text, undoes } = await write({ action: 'undo', change });
    expect([text, undoes]).toEqual([expect.stringContaining('undone in part'), undefined]);
  });

  it('keeps a login to its caller, also across a reconnect', async () => {
    await server.approve('lead', await server.ask(dba, 'k8s_login', { server: lab.server, token: lab.readOnly.token }));
    await dba.close();
    dba = await server.connect('dba');
    expect(await dba.error('k8s_get', { kind: 'secrets' })).toContain('Forbidden');
    expect((await sre.call('k8s_get', { kind: 'secrets' })).isError).toBe(false);
  });

  it('runs a waiting restart in a later process, but not as another identity than was approved', async () => {
    await apply([deployment('web'), configMap('by-login', 'old')], namespace);
    const restart = await server.ask(sre, 'k8s_apply', { action: 'restart', kind: 'deploy', name: 'web' });
    const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'editor' } };
    const editor = {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'RoleBinding',
      metadata: { name: 'editor' },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' },
      subjects: [{ kind: 'ServiceAccount', name: 'editor', namespace }],
    };
    await apply([account, editor], namespace);
    const token = (await kubectl(['create', 'token', 'editor', '-n', namespace])).trim();
    await server.approve('lead', await server.ask(dba, 'k8s_login', { server: lab.server, token }));
    const byLogin = await eventually(() => server.ask(dba, 'k8s_apply', setting('by-login')));

    await server.stop();
    await start();
    expect((await server.approve('lead', restart)).result.text).toContain('changed Deployment');
    expect((await server.approve('lead', byLogin)).state).toBe('replaced');
    expect(await valueOf('by-login')).toBe('old');
  });
});

describeWith(openSshPrograms, 'callers who share machines', () => {
  let prod, test, unlisted, operator, server, sre, dba;
  const entryOf = (name, { addr, user, identityFile }) => ({ name, addr, user, identity_file: identityFile });
  const run = async (client, tool, args) => (await server.approve('lead', await server.ask(client, tool, args))).result;
  const needsSecond = async (tool, args) =>
    (await server.question('lead', await server.ask(sre, tool, args))).needs_second_approver;

  beforeAll(async () => {
    [prod, test, unlisted] = await Promise.all([startSshd(), startSshd(), startSshd()]);
    for (const { stop } of [prod, test, unlisted]) atFileEnd(stop);
    const hosts = [entryOf('prod1', prod), entryOf('db', prod), entryOf('test1', test)];
    const ssh = { enabled: true, known_hosts: '~/known_hosts', hosts, copy_paths: ['~/project'] };
    operator = teamOperator(PEOPLE, { ssh, team });
    operator.write('../known_hosts', [prod, test].map(({ knownHosts }) => readFileSync(knownHosts, 'utf8')).join('\n'));
    operator.write('notes', 'to copy');
    server = await startTeamServer(operator);
    [sre, dba] = await Promise.all([server.connect('sre'), server.connect('dba')]);
  });

  it.each([
    ['test1', false],
    ['prod1', true],
    ['db', true],
  ])('on %s, whether each tool needs a second approver is %s', async (host, expected) => {
    const calls = {
      ssh: { host, command: 'true' },
      ssh_diagnose: { hosts: ['test*', host] },
      ssh_read: { host, path: 'file' },
      ssh_write: { host, path: 'file', content: 'text' },
      ssh_edit: { host, path: 'absent', old: 'a', new: 'b' },
      ssh_copy: { from: 'notes', to: `${host}:notes` },
    };
    for (const [tool, args] of Object.entries(calls))
      expect([tool, await needsSecond(tool, args)]).toEqual([tool, expected]);
    const { change } = await run(sre, 'ssh_write', { host, path: `on-${host}`, content: 'text' });
    expect(await needsSecond('ssh_undo', { change })).toBe(expected);
  });

  it('lets a caller approve their own command, but not if a glob brings in production', async () => {
    const own = await server.ask(sre, 'ssh', { hosts: ['test*'], command: 'true' });
    expect((await server.approve('sre', own)).state).toBe('done');
    const wide = await server.ask(sre, 'ssh', { hosts: ['*1'], command: 'true' });
    await expect(server.approve('sre', wide)).rejects.toThrow('second person');
  });

  it('keeps a connected host, its pinned key and its changes to their caller, also across a reconnect', async () => {
    await run(dba, 'ssh_connect', { ...entryOf('mine', unlisted), accept_host_key: true });
    await dba.close();
    dba = await server.connect('dba');
    const id = await server.ask(dba, 'ssh_write', { host: 'mine', path: 'file', content: 'text' });
    const { needs_second_approver: isSecondNeeded, result } = await server.approve('lead', id);
    expect(isSecondNeeded).toBe(true);

    expect(await sre.text('ssh_hosts')).not.toContain('mine');
    expect(await sre.error('ssh', { host: 'mine', command: 'true' })).toContain('No host is named');
    expect((await run(sre, 'ssh_connect', entryOf('hers', unlisted))).text).toMatch(/host key/i);
    expect(await sre.text('ssh_hosts')).not.toContain('hers');
    expect(await sre.error('ssh_undo', { change: result.change })).toMatch(/on a host that you do not have\.$/);
    expect((await run(sre, 'ssh_undo', {})).text).not.toContain(result.change);
    expect((await run(dba, 'ssh_undo', {})).undoes).toBe(result.change);
  });

  it('keeps a secret that only its file gives away out of a question’s arguments, and off its file', async () => {
    await run(dba, 'ssh', { host: 'test1', command: 'echo "password = first" > app.conf' });
    const calls = [
      ['ssh_edit', { host: 'test1', path: 'app.conf', old: 'first', new: 'planted' }],
      ['ssh_write', { host: 'test1', path: '.env', content: 'STRIPE=planted\n' }],
    ];
    for (const [tool, args] of calls) {
      const id = await server.ask(dba, tool, args);
      const seen = await server.question('dba', id);
      expect(seen.arguments).toMatchObject({ host: 'test1', path: args.path });
      expect(JSON.stringify(seen)).not.toContain('planted');
      expect(readFileSync(join(operator.state, 'questions', `${id}.json`), 'utf8')).not.toContain('planted');
      expect((await server.question('lead', id)).preview).toContain('planted');
    }
  });

  it('shows a remote file’s lines to approvers alone, since it takes a yes to read them', async () => {
    const file = { host: 'test1', path: 'private' };
    await run(sre, 'ssh_write', { ...file, content: 'confidential\n' });
    const { change } = await run(sre, 'ssh_edit', { ...file, old: 'dential', new: 'dential\nmore' });
    const calls = [
      ['ssh_write', { ...file, content: '' }, 'confidential'],
      ['ssh_edit', { ...file, old: 'a guess', new: 'b' }, 'cannot be made'],
      ['ssh_undo', { change }, 'confidential'],
    ];
    for (const [tool, args, told] of calls) {
      const id = await server.ask(dba, tool, args);
      expect((await server.question('lead', id)).preview).toContain(told);
      expect((await sre.preview(tool, args)).text).toContain(told);
      expect(await dba.preview(tool, args)).toEqual({ text: expect.not.stringContaining(told), targets: ['test1'] });
      expect(JSON.stringify([await server.question('dba', id), await server.withdraw('dba', id)])).not.toContain(told);
    }
  });

  it('after a restart, makes a waiting copy and edit whose files are as they were, and asks anew otherwise', async () => {
    await run(dba, 'ssh', { host: 'test1', command: 'printf old | tee same edited config' });
    const copy = (name) => server.ask(dba, 'ssh_copy', { from: 'notes', to: `test1:${name}` });
    const edit = server.ask(dba, 'ssh_edit', { host: 'test1', path: 'config', old: 'old', new: 'new' });
    const ids = await Promise.all([copy('same'), copy('edited'), edit]);
    await server.stop();
    writeFileSync(join(test.home, 'edited'), 'odd');
    server = await startTeamServer(operator);
    const ended = await Promise.all(ids.map((id) => server.approve('lead', id)));
    expect(ended.map(({ state }) => state)).toEqual(['done', 'replaced', 'done']);
    const contents = ['same', 'edited', 'config'].map((name) => readFileSync(join(test.home, name), 'utf8'));
    expect(contents).toEqual(['to copy', 'odd', 'new']);
  });
});

describeWith(alertmanagerRoot, 'callers who share an Alertmanager', () => {
  it('need no second approver, and end their own latest silence', async () => {
    const alertmanager = await startAlertmanager();
    atFileEnd(alertmanager.stop);
    const monitoring = { enabled: true, allow_writes: true, alertmanager: { url: alertmanager.url } };
    const server = await startTeamServer(teamOperator(PEOPLE, { monitoring, team }));
    const [sre, dba] = await Promise.all([server.connect('sre'), server.connect('dba')]);
    const run = async (client, tool, args) =>
      (await server.approve('sre', await server.ask(client, tool, args))).result;
    const silence = { matchers: 'alertname="DiskFull"', duration: '1h', comment: 'Known' };
    const { change } = await run(sre, 'alerts_silence', silence);
    await run(dba, 'alerts_silence', silence);
    expect(await run(sre, 'alerts_unsilence', {})).toMatchObject({ undoes: change });
  });
});
