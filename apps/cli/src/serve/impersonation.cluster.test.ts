// One `bowline serve` whose own credential may do nothing but impersonate, with the RBAC that the manual gives.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { META } from '@bowline/kit';
import { connectStdio } from '@bowline/kit/testing';
import { programPath } from '@bowline/lab';
import { apply, atFileEnd, busybox, describeCluster, eventually, freshNamespace } from '@bowline/lab/testing';
import { hasNode, kubectl, lab, live } from '@bowline/lab/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { kubeconfigText, startTeamServer, teamOperator } from '../testing/team-server.ts';

const RBAC = 'rbac.authorization.k8s.io';
const CROWD = Array.from({ length: 12 }, (_, index) => `member-${index}`);
const PEOPLE = {
  sre: { role: 'caller', groups: ['shop-owners'] },
  amy: { role: 'caller', groups: ['shop-owners'] },
  dba: { role: 'caller' },
  lead: { role: 'approver' },
  stranger: { role: 'caller' },
  ...Object.fromEntries(CROWD.map((name) => [name, { role: 'viewer', groups: ['shop-owners'] }])),
};

const object = (kind, name, rest) => ({ apiVersion: 'v1', kind, metadata: { name }, ...rest });
const rbacObject = (kind, name, rest) => ({ ...object(kind, name, rest), apiVersion: `${RBAC}/v1` });
const binding = (kind, name, [roleKind, role], subject) =>
  rbacObject(kind, name, { roleRef: { apiGroup: RBAC, kind: roleKind, name: role }, subjects: [subject] });
const EVERYTHING = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];

describeCluster('team.impersonate', () => {
  let shop, bank, operator, server, sre, amy, dba;
  const setting = (name, value, namespace = shop) => {
    const patch = JSON.stringify({ data: { value } });
    return { action: 'patch', kind: 'cm', name, namespace, patch };
  };
  const write = async (client, args) => server.approve('lead', await server.ask(client, 'k8s_apply', args));

  async function grant(namespace, name, subject, rules) {
    await apply(
      [rbacObject('Role', name, { rules }), binding('RoleBinding', name, ['Role', name], subject)],
      namespace,
    );
  }

  /** The token of a service account that may impersonate all but the stranger. */
  async function serverToken() {
    const names = { users: ['sre', 'amy', 'dba', 'lead', ...CROWD], groups: ['shop-owners'] };
    const rules = Object.entries(names).map(([resource, resourceNames]) => ({
      apiGroups: [''],
      resources: [resource],
      verbs: ['impersonate'],
      resourceNames,
    }));
    await apply(object('ServiceAccount', 'bowline'), shop);
    const subject = { kind: 'ServiceAccount', name: 'bowline', namespace: shop };
    await apply([
      rbacObject('ClusterRole', shop, { rules }),
      binding('ClusterRoleBinding', shop, ['ClusterRole', shop], subject),
    ]);
    atFileEnd(() => kubectl(['delete', 'clusterrole,clusterrolebinding', shop]));
    return (await kubectl(['create', 'token', 'bowline', '-n', shop])).trim();
  }

  beforeAll(async () => {
    [shop, bank] = await Promise.all([freshNamespace(), freshNamespace()]);
    await grant(shop, 'owners', { kind: 'Group', name: 'shop-owners' }, EVERYTHING);
    await grant(bank, 'dba', { kind: 'User', name: 'dba' }, EVERYTHING);
    const logs = [{ apiGroups: ['', 'apps'], resources: ['pods', 'pods/log', 'deployments'], verbs: ['get', 'list'] }];
    await grant(shop, 'dba', { kind: 'User', name: 'dba' }, logs);
    for (const name of ['first', 'second']) await apply(object('ConfigMap', name, { data: { value: 'old' } }), shop);
    await apply(object('ConfigMap', 'ledger', { data: { value: 'old' } }), bank);
    await apply(object('Secret', 'db', { stringData: { WORD: 'a-plain-shapeless-word' } }), shop);
    if (hasNode) await apply(object('Pod', 'web', { spec: busybox('echo a-plain-shapeless-word; sleep 3600') }), shop);

    const scope = { exec_allowed_pods: ['web'], exec_allowed_commands: ['echo'] };
    const k8s = { enabled: true, allow_writes: true, kubeconfig: '~/kubeconfig', namespace: shop, scope };
    operator = teamOperator(PEOPLE, { k8s, team: { impersonate: true } });
    const token = await serverToken();
    const credential = JSON.stringify({ kind: 'ExecCredential', status: { token } });
    const args = ['-c', 'echo ran >> "$HOME/helper-runs"; echo "$0"', credential];
    const cluster = { server: lab.server, 'certificate-authority': lab.caFile };
    const contexts = {
      lab: { cluster, user: { exec: { command: 'sh', args } } },
      narrowed: { cluster, user: { token: lab.admin.token, as: 'nobody' } },
    };
    operator.write('../kubeconfig', kubeconfigText(contexts));
    server = await startTeamServer(operator);
    [sre, amy, dba] = await Promise.all(['sre', 'amy', 'dba'].map((name) => server.connect(name)));
    await eventually(() => Promise.all([sre.text('k8s_get', { kind: 'cm' }), dba.text('k8s_get', { kind: 'pods' })]));
  });

  it('gives two people different answers at the same time', async () => {
    const rounds = Array.from({ length: 5 }, () =>
      Promise.all([
        sre.text('k8s_get', { kind: 'cm', namespace: shop }),
        dba.error('k8s_get', { kind: 'cm', namespace: shop }),
        sre.error('k8s_get', { kind: 'cm', namespace: bank }),
        dba.text('k8s_get', { kind: 'cm', namespace: bank }),
      ]),
    );
    const expected = [/first/, /User "dba" cannot list/, /User "sre" cannot list/, /ledger/];
    for (const answers of await Promise.all(rounds))
      expect(answers).toEqual(expected.map((text) => expect.stringMatching(text)));
  });

  it('runs the credential helper once for all callers', async () => {
    const clients = await Promise.all(CROWD.map((name) => server.connect(name)));
    await Promise.all(clients.map((client) => client.text('k8s_get', { kind: 'cm' })));
    expect(readFileSync(join(operator.home, 'helper-runs'), 'utf8')).toBe('ran\n');
  });

  it('asks about access as the caller', async () => {
    const access = { verb: 'get', resource: 'secrets' };
    expect(await sre.text('k8s_access', access)).toMatch(/^Yes.*sre/is);
    expect(await dba.text('k8s_access', access)).toMatch(/^No.*dba/is);
  });

  it('writes as the caller, though the approver has no rights in the cluster', async () => {
    const done = await write(sre, setting('first', 'new'));
    expect(done.preview).toMatch(/^context: lab .* as: sre\n/);
    expect(done.result).toMatchObject({ change: expect.any(String) });
    expect((await live('configmap', 'first', shop)).data.value).toBe('new');
    expect(await dba.error('k8s_apply', setting('first', 'his'))).toContain('User "dba" cannot');
  });

  it('gives the same write another plan for another person', async () => {
    const plan = /plan: (\w+)$/.exec(await sre.text('k8s_plan', setting('second', 'planned')))[1];
    expect(await amy.error('k8s_apply', { ...setting('second', 'planned'), plan })).toContain('that is not the plan');
  });

  it('shows a change only to those who may read its objects, and takes back one’s own latest', async () => {
    const { change: his } = (await write(dba, setting('ledger', 'new', bank))).result;
    const { change: hers } = (await write(sre, setting('second', 'new'))).result;
    const changes = { kind: 'changes' };
    expect(await dba.text('k8s_get', changes)).toContain(his);
    expect(await dba.text('k8s_get', changes)).not.toMatch(new RegExp(`${hers}|second`));
    expect(await dba.text('k8s_changes', { namespace: shop })).not.toMatch(new RegExp(`${hers}|second`));
    expect(await dba.error('k8s_plan', { action: 'undo', change: hers })).toContain('There is no change');
    expect(await sre.text('k8s_changes', { namespace: shop })).toContain(hers);
    expect(await amy.text('k8s_get', changes)).toMatch(new RegExp(`${hers} .*second, by sre`));

    expect(await amy.error('k8s_plan', { action: 'undo' })).toContain('There is no change to undo');
    expect((await write(dba, { action: 'undo' })).result.undoes).toBe(his);
    expect((await write(amy, { action: 'undo', change: hers })).result.undoes).toBe(hers);
    const listed = JSON.parse((await operator.run(['log', '--changes', '--json', '--grep', hers])).out);
    expect(listed).toMatchObject([
      { change: hers, caller: 'sre', approver: 'lead', route: 'api', undone: 'yes', undone_by: { caller: 'amy' } },
      { undoes: hers, caller: 'amy', undone: 'no' },
    ]);
  });

  it('lets only those who may read a Secret bring it back from memory', async () => {
    await apply(object('Secret', 'spare', { stringData: { WORD: 'another-shapeless-word' } }), shop);
    const { change } = (await write(sre, { action: 'delete', kind: 'secret', name: 'spare' })).result;
    expect(await dba.error('k8s_plan', { action: 'undo', change })).toContain('There is no change');
    expect(await amy.text('k8s_plan', { action: 'undo', change })).toContain(`create Secret ${shop}/spare`);
  });

  it.runIf(hasNode)('reads logs and runs commands as the caller, and confirms no guess at a Secret', async () => {
    await kubectl(['wait', '-n', shop, 'pod/web', '--for=condition=Ready', '--timeout=150s']);
    const logs = { kind: 'pod', name: 'web', view: 'logs' };
    await sre.text('k8s_get', { kind: 'secret', name: 'db' });
    await eventually(async () => expect(await sre.text('k8s_get', logs)).toContain('[bowline:redacted]'));
    expect(await dba.text('k8s_get', logs)).toContain('a-plain-shapeless-word');
    expect(await (await server.connect('lead')).error('k8s_get', logs)).toContain('User "lead" cannot');

    const exec = async (client) =>
      server.approve('lead', await server.ask(client, 'k8s_exec', { pod: 'web', command: ['echo', 'hi'] }));
    expect((await exec(sre)).result.text).toContain('exit code 0');
    expect((await exec(dba)).result.text).toMatch(/not started.*User "dba" cannot/);
  });

  it('ignores the identity that a client claims, as does the server by itself', async () => {
    const meta = { [META.caller]: { key: 'k', name: 'sre', impersonate: { user: 'sre', groups: ['shop-owners'] } } };
    expect(await dba.error('k8s_get', { kind: 'cm' }, { meta })).toContain('User "dba" cannot list');
    const alone = await connectStdio(programPath('k8s'), ['--kubeconfig', join(operator.home, 'kubeconfig')]);
    onTestFinished(() => alone.close());
    const refusal = await alone.error('k8s_get', { kind: 'cm', namespace: shop }, { meta });
    expect(refusal).toContain(`User "system:serviceaccount:${shop}:bowline" cannot list`);
  });

  it('names the right that its own credential lacks, also where a 403 would be passed over', async () => {
    const stranger = await server.connect('stranger');
    const { text, failure } = await stranger.call('k8s_diagnose', {});
    expect(text).toMatch(/resources: \[users\], verbs: \[impersonate\].*"stranger"/);
    expect(failure).toBe('config');
  });

  it('refuses a context that impersonates by itself, and a login', async () => {
    expect(await sre.error('k8s_get', { kind: 'cm', context: 'narrowed' })).toContain('could widen access');
    expect(await sre.error('k8s_login', { server: lab.server, token: 'anything' })).toContain('there is no login');
  });
});
