// No Argo CD runs here. The definition is written after Argo CD's, and the tests play its controller.
import { apply, describeCluster, eventually, freshNamespace, kubectl, live } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { connectK8s } from '../testing/connect.ts';
import { connectWriter, planIdOf } from '../testing/writer.ts';

const [text, open] = [{ type: 'string' }, { type: 'object', 'x-kubernetes-preserve-unknown-fields': true }];
const object = (properties) => ({ type: 'object', properties });
const texts = { type: 'array', items: text };
const operation = object({
  initiatedBy: object({ username: text }),
  retry: open,
  sync: object({ revision: text, revisions: texts, prune: { type: 'boolean' }, syncOptions: texts }),
});
const DEFINITION = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'applications.argoproj.io' },
  spec: {
    group: 'argoproj.io',
    scope: 'Namespaced',
    names: { plural: 'applications', kind: 'Application' },
    versions: [
      {
        name: 'v1alpha1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: object({ spec: open, status: open, operation }) },
      },
    ],
  },
};
const COMMIT = 'a1b2c3d'.padEnd(40, '0');
const source = { repoURL: 'https://ci:swordfish@git.example.com/shop.git', path: 'prod', targetRevision: 'main' };
const DRIFTED = {
  sync: { status: 'OutOfSync', revision: COMMIT },
  health: { status: 'Degraded' },
  operationState: { phase: 'Succeeded', message: 'an earlier sync' },
  resources: [
    { kind: 'Deployment', namespace: 'shop', name: 'web', status: 'OutOfSync' },
    { kind: 'Service', namespace: 'shop', name: 'web', status: 'Synced' },
    { kind: 'ConfigMap', namespace: 'shop', name: 'old', status: 'OutOfSync', requiresPruning: true },
  ],
};

describeCluster('Argo CD applications', () => {
  let namespace;
  const create = (name, status = DRIFTED, spec = { source }) => {
    const destination = { server: 'https://kubernetes.default.svc', namespace: 'shop' };
    const whole = { ...spec, destination, syncPolicy: { syncOptions: ['ServerSideApply=true'] } };
    return apply(
      { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name }, spec: whole, status },
      namespace,
    );
  };
  const read = (name) => live('applications.argoproj.io', name, namespace);
  const patch = (name, body) =>
    kubectl(['patch', 'applications.argoproj.io', name, '-n', namespace, '--type=merge', '-p', JSON.stringify(body)]);
  const asking = (approve, section = {}) => connectK8s({ allow_writes: true, ...section }, { approve });

  beforeAll(async () => {
    [namespace] = await Promise.all([freshNamespace('argocd'), apply(DEFINITION)]);
    await eventually(() =>
      create('calm', { sync: { status: 'Synced', revision: '1.2.0' }, health: { status: 'Healthy' } }),
    );
    await create('listed');
  });

  it('are listed from all namespaces, the troubled first', async () => {
    expect(await (await connectK8s()).text('argocd_app_list', { filter: namespace })).toMatch(
      /in all namespaces.*\nNAME.*\n\S+\/listed +OutOfSync +Degraded +a1b2c3d +in-cluster shop\n\S+\/calm +Synced +Healthy +1.2.0 .*$/,
    );
    const scoped = await connectK8s({ namespace, scope: { namespaces: [namespace] } });
    expect(await scoped.text('argocd_app_list')).toContain(`applications in ${namespace} `);
  });

  it.each([
    ['Succeeded', false, /Sync Succeeded: the end\nchange: \w+$/],
    ['Failed', true, /Sync Failed: the end\nDeployment shop\/web: denied by a webhook\nchange: \w+$/],
  ])('are synced to the revision shown, and report %s', async (phase, isError, ending) => {
    const name = `${namespace}-${phase.toLowerCase()}`;
    await create(name);
    let question;
    const answer = (await asking((asked) => Boolean((question = asked)))).call('argocd_app_sync', {
      name,
      prune: true,
    });
    const requested = await eventually(() => read(name).then((found) => 'operation' in found && found));
    expect(question).toMatch(
      /would be pruned:\n- ConfigMap shop\/old\nout of sync:\n\+ Deployment shop\/web\n\n.*This cannot be undone/s,
    );
    expect(question).not.toContain('swordfish');
    expect(requested.operation.sync).toEqual({ revision: COMMIT, prune: true, syncOptions: ['ServerSideApply=true'] });
    expect(requested.status.operationState).toBeUndefined();
    const resources = isError
      ? [{ ...DRIFTED.resources[0], status: 'SyncFailed', message: 'denied by a webhook' }]
      : [];
    await patch(name, {
      operation: null,
      status: { operationState: { phase, message: 'the end', syncResult: { resources } } },
    });
    expect(await answer).toMatchObject({ isError, text: expect.stringMatching(ending) });
  });

  it('are left alone after a no, or if what would be pruned grows after the question', async () => {
    await create('moving');
    const args = { name: 'moving', namespace, prune: true };
    expect(await (await asking(() => false)).call('argocd_app_sync', args)).toMatchObject({ failure: 'refused' });
    const resources = DRIFTED.resources.map((each) => ({ ...each, requiresPruning: true }));
    const client = await asking(() => patch('moving', { status: { resources } }).then(() => true));
    expect(await client.error('argocd_app_sync', args)).toMatch(/^Nothing was written.*- Service shop\/web/s);
    expect(await read('moving')).not.toHaveProperty('operation');
  });

  it('need a plan’s ID under --confirm host, and take one operation at a time', async () => {
    await create(
      'twofold',
      { ...DRIFTED, sync: { status: 'OutOfSync', revisions: [COMMIT, '2.0.1'] } },
      { sources: [source, { chart: 'db' }] },
    );
    const [writer, args] = [await connectWriter(), { name: 'twofold', namespace, timeout_seconds: 0 }];
    const refusal = await writer.error('argocd_app_sync', args);
    expect(refusal).toMatch(/needs its plan.*from db at 2.0.1.*left in place without prune:\n {2}ConfigMap shop\/old/s);
    expect(await writer.text('argocd_app_sync', { ...args, plan: planIdOf(refusal) })).toContain(
      'no Argo CD controller has taken it up',
    );
    expect((await read('twofold')).operation.sync).toMatchObject({ revisions: [COMMIT, '2.0.1'], prune: false });
    expect(await writer.error('argocd_app_sync', args)).toContain('Another operation');
  });

  it('are not synced unseen, out of scope, or without allow_writes', async () => {
    await create('broken', {
      sync: { status: 'Unknown' },
      conditions: [{ type: 'ComparisonError', message: 'repository not found' }],
    });
    const sync = async (section, name = 'listed') =>
      (await asking(() => true, section)).error('argocd_app_sync', { name, namespace });
    expect(await sync({}, 'broken')).toMatch(/cannot be shown. ComparisonError: repository not found/);
    expect(await sync({}, 'lited')).toContain('Did you mean "listed"?');
    expect(await sync({ scope: { namespaces: [namespace] } })).toContain('the namespace "shop" is outside');
    expect(await sync({ allow_writes: ['staging'] })).toContain('It is read-only');
    expect(await sync({ allow_writes: false })).toContain('no tool "argocd_app_sync"');
  });
});
