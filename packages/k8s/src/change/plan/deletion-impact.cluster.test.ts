import { apply, describeCluster, eventually, freshNamespace, kubectl, live } from '@bowline/lab/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { startRelay } from '../../testing/relay.ts';
import {
  applying,
  configMap,
  connectWriter,
  deleting,
  kubeconfigWithRules,
  object,
  planIdOf,
  service,
  verdictIn,
  warningsIn,
  widgetDefinition,
  workload,
} from '../../testing/writer.ts';

const claim = (name) =>
  object('v1', 'PersistentVolumeClaim', name, {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } },
  });
const secret = (name) => object('v1', 'Secret', name, { stringData: { key: 'made-up-value' } });
const clusterRole = (name) => object('rbac.authorization.k8s.io/v1', 'ClusterRole', name);

describeCluster('what a deletion takes with it', () => {
  let namespace, k8s;
  /** Makes the object, with these owners, and gives it as it was stored. */
  async function make(manifest, ...owners) {
    const ownerReferences = owners.map(({ apiVersion, kind, metadata: { name, uid } }) => ({
      apiVersion,
      kind,
      name,
      uid,
    }));
    await apply({ ...manifest, metadata: { ...manifest.metadata, ownerReferences } }, namespace);
    return live(`${manifest.apiVersion}/${manifest.kind}`, manifest.metadata.name, namespace);
  }
  const hasPods = (name) =>
    eventually(async () => (await live('deploy', name, namespace)).status.updatedReplicas === 1);
  beforeAll(async () => {
    namespace = await freshNamespace();
    k8s = await connectWriter({ namespace });
  });

  it('is named, and neither the plan, the undo nor the list says that it comes back', async () => {
    const owner = await make(workload('app'));
    await make(claim('app-data'), owner);
    await make(secret('app-key'), owner);
    const { plan, change } = await k8s.write(deleting('deploy', 'app'));
    expect(plan).toContain('cannot be undone: also deletes 1 PersistentVolumeClaim object: app-data, with their data');
    expect(plan).toContain('cannot be undone: also deletes 1 Secret object: app-key');
    expect(verdictIn(plan)).toBe('Part of this cannot be undone.');
    expect(await k8s.text('k8s_get', { kind: 'changes' })).toMatch(new RegExp(`${change} .* in part `));

    const undo = await (await connectWriter({ namespace }, k8s.state)).undo();
    expect(undo.plan).toMatch(/! not taken back: .*app-data.*app-key/);
    expect(undo.result).toMatch(/is undone in part. Not taken back: .*app-data.*app-key/);
    expect(await k8s.text('k8s_get', { kind: 'changes' })).toContain(`undone in part by ${undo.change}`);
  });

  it('includes earlier revisions only if there are some', async () => {
    const plan = () => k8s.plan(deleting('deploy', 'revised'));
    await make(workload('revised'));
    await eventually(async () => expect(await plan()).toContain('1 ReplicaSet object'));
    expect(await plan()).not.toContain('earlier revisions');
    await make(workload('revised', { script: 'sleep 60' }));
    await eventually(async () => expect(await plan()).toMatch(/2 ReplicaSet objects[^]*earlier revisions go for good/));
  });

  it('is followed to any depth, through a kind that was defined a moment ago', async () => {
    const group = `${namespace}.example.com`;
    await apply(widgetDefinition(group));
    onTestFinished(() => kubectl(['delete', 'crd', `widgets.${group}`, '--wait=false']));
    const top = await make(configMap('top', {}));
    const middle = await eventually(() => make(object(`${group}/v1`, 'Widget', 'middle'), top));
    await make(secret('bottom'), middle);
    expect(warningsIn(await k8s.plan(deleting('cm', 'top'))).join('\n')).toMatch(
      /1 Secret object: bottom\n.*1 Widget object: middle$/,
    );
    expect(await k8s.plan(deleting('crd', `widgets.${group}`))).toContain(`1 Secret object: ${namespace}/bottom`);
  });

  it('is looked for in all namespaces, for an owner that is in none', async () => {
    const owner = await make(clusterRole(namespace));
    onTestFinished(() => kubectl(['delete', 'clusterrole', namespace]));
    await make(configMap('below', {}), owner);
    await make(clusterRole(`${namespace}-beside`), owner);
    const plan = await k8s.plan(deleting('clusterrole', namespace));
    expect(plan).toContain(`1 ConfigMap object: ${namespace}/below`);
    expect(plan).toContain(`1 ClusterRole object: ${namespace}-beside`);
  });

  it('does not include an object that has another owner, which only loses this one', async () => {
    await make(configMap('shared', {}), await make(configMap('first', {})), await make(configMap('second', {})));
    const { plan } = await k8s.write(deleting('cm', 'first'));
    expect(warningsIn(plan)).toEqual([
      `! ConfigMap ${namespace}/first: cannot be undone: is taken off the owners of 1 ConfigMap object: shared`,
    ]);
    await eventually(async () => (await live('cm', 'shared', namespace)).metadata.ownerReferences.length === 1);
    expect(await k8s.plan(deleting('cm', 'second'))).toContain('also deletes 1 ConfigMap object: shared');
  });

  it('is part of the approval', async () => {
    const owner = await make(configMap('growing', {}));
    await make(configMap('early', {}), owner);
    const plan = planIdOf(await k8s.plan(deleting('cm', 'growing')));
    await make(configMap('late', {}), owner);
    expect(await k8s.error('k8s_apply', { ...deleting('cm', 'growing'), plan })).toMatch(
      /Nothing was written.*early, late/s,
    );
    expect(await live('cm', 'growing', namespace)).toBeDefined();
  });

  it('can be undone where a controller makes it again', async () => {
    await apply(
      [workload('web', { spec: { replicas: 1 } }), service('nobody', { selector: { app: 'none' } })],
      namespace,
    );
    await hasPods('web');
    const plan = await k8s.plan(deleting('deploy', 'web'));
    expect(plan).toMatch(/also deletes 1 Pod object: web-.*\n.*also deletes 1 ReplicaSet object: web-/);
    expect(verdictIn(plan)).toBe('This can be undone.');
    await eventually(async () =>
      expect(await k8s.plan(deleting('svc', 'nobody'))).toMatch(/1 EndpointSlice object.*\nThis can be undone\./),
    );
  });

  it('cannot be undone where the Deployment would come back paused, or without its working revision', async () => {
    await apply(
      ['paused', 'stuck'].map((name) => workload(name, { spec: { replicas: 1 } })),
      namespace,
    );
    await Promise.all([hasPods('paused'), hasPods('stuck')]);
    await apply(workload('paused', { spec: { replicas: 1, paused: true } }), namespace);
    expect(await k8s.plan(deleting('deploy', 'paused'))).toContain('cannot be undone: also deletes 1 Pod object');
    const stuck = workload('stuck', { spec: { replicas: 1 } });
    stuck.spec.template.spec.nodeSelector = { no: 'node' };
    await apply(stuck, namespace);
    await eventually(async () => (await live('deploy', 'stuck', namespace)).status.replicas === 2);
    expect(await k8s.plan(deleting('deploy', 'stuck'))).toContain(
      'cannot be undone: some of its pods run an earlier revision',
    );
  });

  it('is not promised back where a kind may not be listed, or its list fails', async () => {
    await make(secret('unseen'), await make(configMap('blind', {})));
    const kubeconfig = await kubeconfigWithRules(namespace, 'blind', [
      { apiGroups: [''], resources: ['configmaps'], verbs: ['*'] },
    ]);
    const failing = await startRelay({
      before: ({ url, response }) => url.includes('/secrets') && response.writeHead(503).end(),
    });
    for (const each of [kubeconfig, failing]) {
      const plan = await (await connectWriter({ kubeconfig: each, namespace })).plan(deleting('cm', 'blind'));
      expect(plan).toMatch(/\n! .*whatever depends on it of kinds that could not be listed: .*secrets/);
      expect(verdictIn(plan)).toBe('No undo is promised: not everything could be checked.');
    }
  });

  it('is counted, and not named, outside the scope', async () => {
    await make(secret('out-of-scope'), await make(configMap('scoped', {})));
    const scoped = await connectWriter({ namespace, scope: { enabled_resource_kinds: ['configmaps'] } });
    const plan = await scoped.plan(deleting('cm', 'scoped'));
    expect(plan).toContain('also deletes 1 Secret object: 1 outside k8s.scope');
    expect(plan).not.toContain('out-of-scope');
    expect(verdictIn(plan)).toBe('Part of this cannot be undone.');
  });

  it('counts when an undo deletes what was created, and a claim then stops the undo', async () => {
    const { change } = await k8s.write(applying(configMap('adopting', {})));
    const owner = await live('cm', 'adopting', namespace);
    await make(configMap('adopted', {}), owner);
    expect(await k8s.plan({ action: 'undo', change })).toContain(
      'cannot be undone: also deletes 1 ConfigMap object: adopted',
    );
    await make(claim('adopted'), owner);
    await expect(k8s.undo(change)).rejects.toThrow('it deletes claims that it has come to own');
  });
});
