import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { REDACTED } from '@bowline/kit';
import { allFilesIn } from '@bowline/kit/testing';
import { apply, describeCluster, eventually, freshNamespace, kubectl, lab, live } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { connectWatching, timelineFrom, untilWatching } from '../../testing/history.ts';
import { saveKubeconfig } from '../../testing/kubeconfigs.ts';
import { configMap, connectWriter, object, patching, service, workload } from '../../testing/writer.ts';

const RBAC = 'rbac.authorization.k8s.io/v1';

describeCluster('k8s.history', () => {
  let namespace, watching;
  const k = (...args) => kubectl(['-n', namespace, ...args]);
  const patch = (name, body) => k('patch', name, '--type=merge', '-p', JSON.stringify(body));
  /** Waits until the watch has stored so many changes of the object, its creation included. */
  const entriesOf = (name, count, client = watching) =>
    eventually(async () => {
      const { entries } = await timelineFrom(client, { name });
      expect(entries.filter(({ diff }) => diff.length > 0)).toHaveLength(count);
      expect(entries).toHaveLength(count);
      return entries;
    });

  beforeAll(async () => {
    namespace = await freshNamespace('history');
    watching = await connectWatching(namespace);
  });

  it.concurrent('lists each of several edits once, with its old value, and puts one back', async () => {
    await apply(configMap('prices', { currency: 'EUR', rounding: 'up', other: 'x' }), namespace);
    await patch('cm/prices', { data: { currency: 'USD' } });
    await patch('cm/prices', { data: { currency: 'euro', rounding: null } });
    const [second, first] = await entriesOf('prices', 3);
    expect(first).toMatchObject({ by: 'kubectl-patch', diff: ['- data.currency: EUR', '+ data.currency: USD'] });
    expect(second.diff).toEqual(['- data.currency: USD', '+ data.currency: euro', '- data.rounding: up']);
    const text = await watching.text('k8s_changes', { name: 'prices' });
    expect(text).toContain('ConfigMap prices edited: key currency, by kubectl-patch\n  - data.currency: EUR\n');
    expect(text).toMatch(/^3 changes .*Old values and deletions are kept since/s);

    expect(await watching.text('k8s_changes', { all_namespaces: true, kind: 'cm', name: 'prices' })).toContain(
      `Not watched (by the config): namespaces other than ${namespace}.`,
    );

    await patch('cm/prices', { data: { other: 'y' } });
    const { change } = await watching.write(second.put_back.arguments);
    expect((await live('cm', 'prices', namespace)).data).toEqual({ currency: 'USD', rounding: 'up', other: 'y' });
    const [own, , again] = await entriesOf('prices', 5);
    expect(own).toMatchObject({ by: 'Bowline', change: { id: change, can_undo: true } });
    expect(again).toMatchObject({ id: second.id, no_put_back: 'The old value is back already.' });
    const undo = await watching.undo(change);
    expect((await entriesOf('prices', 6))[1].change).toEqual({ id: change, undone_by: undo.change, can_undo: false });
  });

  it.concurrent('shows a deleted Service, and makes it anew with either toolset', async () => {
    const granular = await connectWriter({ namespace, toolset: 'granular' }, watching.state);
    await apply(service('api', { selector: { app: 'api' } }), namespace);
    const { spec } = await live('svc', 'api', namespace);
    await k('delete', 'svc/api');
    const [deletion] = await entriesOf('api', 2);
    expect(deletion).toMatchObject({ type: 'deletion', diff: expect.arrayContaining(['-     app: api']) });
    const { action: _, ...args } = deletion.put_back.arguments;
    expect((await granular.preview('k8s_apply_manifest', args)).text).toContain('app: api');
    expect(await watching.error('k8s_plan', { ...deletion.put_back.arguments, name: 'b' })).toContain('does nothing');

    await watching.write(deletion.put_back.arguments);
    expect((await live('svc', 'api', namespace)).spec).toEqual(spec);
    expect((await entriesOf('api', 3))[1].no_put_back).toBe('It has been created again since.');
  });

  it.concurrent('joins a rollout and a scaling with what the cluster says, and patches only what changed', async () => {
    const env = ['A', 'B', 'DB_PASSWORD'].map((name) => ({ name, value: `plum-orchard-7${name}` }));
    const web = workload('web', { container: { env } });
    web.spec.template.spec.nodeSelector = { nowhere: 'true' };
    await apply(web, namespace);
    await eventually(async () => (await live('deploy', 'web', namespace)).status.observedGeneration === 1);
    await k('set', 'env', 'deploy/web', 'A-', 'B=2', 'C=3');
    const rollout = await eventually(async () => {
      const [entry] = await entriesOf('web', 2);
      expect(entry).toMatchObject({ summary: 'rolled out revision 2', by: 'kubectl-set' });
      return entry;
    });
    expect(rollout.diff).toContain('- spec.template.spec.containers[main].env[B].value: plum-orchard-7B');
    expect(rollout.put_back.arguments.patch).not.toContain('DB_PASSWORD');
    await watching.write(rollout.put_back.arguments);
    expect((await live('deploy', 'web', namespace)).spec.template.spec.containers[0].env).toEqual(env);
    await k('scale', 'deploy/web', '--replicas=2');
    await eventually(async () => {
      const scalings = (await timelineFrom(watching, { name: 'web' })).entries.filter(({ type }) => type === 'scaling');
      expect(scalings).toMatchObject([
        { summary: 'scaled from 0 to 2', diff: ['- spec.replicas: 0', '+ spec.replicas: 2'] },
      ]);
    });
    expect(allFilesIn(watching.state + '/bowline/k8s/history')).not.toContain('7DB_PASSWORD');
  });

  it.concurrent("keeps only which of a Secret's keys changed, and no masked value of a ConfigMap", async () => {
    const secret = (stringData) => object('v1', 'Secret', 'login', { stringData });
    await apply(
      [secret({ user: 'quince', phrase: 'quince one' }), configMap('db', { password: 'quince-4Xw' })],
      namespace,
    );
    // The cluster dates writes in seconds, and shows an edit of its own only if that is later than the creation.
    const createdAt = Date.parse((await live('secret', 'login', namespace)).metadata.creationTimestamp);
    await eventually(() => Date.now() >= createdAt + 1000);
    await apply(secret({ user: 'quince', phrase: 'quince two', more: 'quince' }), namespace);
    await k('annotate', 'secret/login', 'kubernetes.io/change-cause=was quince one');
    await patch('cm/db', { data: { password: 'quince-5Yz' } });
    await entriesOf('login', 3);
    await k('delete', 'secret/login', 'cm/db');

    const [deleted, , edited] = await entriesOf('login', 4);
    expect(edited.diff).toEqual(['+ data.more was added', '~ data.phrase was changed']);
    expect(edited.by).toBeDefined();
    for (const entry of [deleted, edited]) expect(entry.no_put_back).toBe("A Secret's values are never kept.");
    const [gone, changed] = await entriesOf('db', 3);
    expect(gone).toMatchObject({ diff: expect.arrayContaining([expect.stringContaining(REDACTED)]) });
    expect(gone.no_put_back).toContain('masked');
    expect(changed.diff.join('\n')).toContain('the two differ');
    expect(allFilesIn(watching.state)).not.toMatch(/quince|cXVpbm|last-applied/);
  });

  it.concurrent('leaves out status, leader locks and the records of Helm', async () => {
    const lock = configMap('noise', { a: '1' }, { annotations: { 'control-plane.alpha.kubernetes.io/leader': '1' } });
    const record = object('v1', 'Secret', 'noise', { type: 'helm.sh/release.v1', stringData: { release: 'x' } });
    await apply([lock, record, configMap('after-it', { a: '1' })], namespace);
    await patch('cm/noise', { data: { a: '2' } });
    await patch('cm/after-it', { data: { a: '2' } });
    await entriesOf('after-it', 2);
    expect(allFilesIn(watching.state)).not.toContain('noise');
  });

  it.concurrent('shows a reader only what it may list now, and watches what it may', async () => {
    const rules = [{ apiGroups: [''], resources: ['services'], verbs: ['get', 'list', 'watch'] }];
    const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: 'services' };
    const subjects = [{ kind: 'User', name: 'sre' }];
    await apply(
      [
        object(RBAC, 'Role', 'services', { rules }),
        object(RBAC, 'RoleBinding', 'services', { roleRef, subjects }),
        configMap('twin', { a: 'for admins' }),
        service('twin'),
      ],
      namespace,
    );
    await k('delete', 'cm/twin', 'svc/twin');
    await entriesOf('twin', 4);
    const kubeconfig = saveKubeconfig({ sre: { user: { token: lab.admin.token, as: 'sre' } } });
    const kindsFor = async (section) => {
      const reader = await connectWriter({ namespace, ...section }, watching.state);
      const { entries } = await timelineFrom(reader, { name: 'twin' });
      return entries.map((entry) => entry.object.kind);
    };
    expect(await kindsFor({ kubeconfig })).toEqual(['Service', 'Service']);
    expect(await kindsFor({ scope: { enabled_resource_kinds: ['cm'] } })).toEqual(['ConfigMap', 'ConfigMap']);
    expect(await kindsFor({ history: { enabled: false } })).toEqual([]);

    // She may watch nothing across the cluster, and one kind in her own namespace.
    const sre = await connectWriter({ namespace, kubeconfig, history: { enabled: true } });
    await untilWatching(sre);
    await apply(service('hers'), namespace);
    await entriesOf('hers', 1, sre);
    expect(await sre.text('k8s_changes')).toMatch(/Not watched \(forbidden\): .*configmaps.*secrets/);
    expect(await sre.doctor()).toContainEqual({
      status: 'ok',
      text: expect.stringContaining(`watching 1 kind in ${namespace};`),
    });

    await k('delete', 'rolebinding/services');
    await eventually(async () => expect(await sre.error('k8s_changes', { kind: 'svc' })).toContain('Forbidden'));
  });

  it.concurrent('lists a change once when two processes watch, and keeps its files private', async () => {
    const other = await connectWatching(namespace, {}, watching.state);
    await apply(configMap('shared', { n: '0' }), namespace);
    await other.write(patching('cm', 'shared', { data: { n: '1' } }));
    await k('delete', 'cm/shared');
    const ids = (await entriesOf('shared', 3, other)).map(({ id }) => id);
    await other.close();
    expect((await entriesOf('shared', 3)).map(({ id }) => id)).toEqual(ids);
    expect((await timelineFrom(watching)).gaps).toEqual([]);

    const root = join(watching.state, 'bowline/k8s/history');
    const names = (await readdir(root, { recursive: true })).filter((name) => !/\.tmp$|objects/.test(name));
    for (const name of names) expect((await stat(join(root, name))).mode & 0o077, name).toBe(0);
    const checks = await watching.doctor();
    expect(checks.at(-1).text).toMatch(
      new RegExp(`^history of \\S+: watching \\d+ kinds in ${namespace}; .* of 64 MB`),
    );
  });

  it.concurrent('follows a new namespace that a glob of the scope matches, and no other', async () => {
    const scope = { namespaces: [`${namespace}-*`], enabled_resource_kinds: ['cm', 'ns'] };
    const client = await connectWriter({ kubeconfig: lab.kubeconfig, scope, history: { enabled: true } });
    await eventually(async () => (await client.doctor()).some(({ text }) => text.includes(': watching')));
    const fresh = await freshNamespace(namespace);
    await eventually(async () => (await timelineFrom(client, { namespace: fresh })).remembers_since !== undefined);
    await apply(configMap('outside', { a: '1' }), namespace);
    await apply(configMap('inside', { a: '1' }), fresh);
    await eventually(() => expect(allFilesIn(client.state)).toContain('inside'));
    expect(allFilesIn(client.state)).not.toContain('outside');
  });
});
