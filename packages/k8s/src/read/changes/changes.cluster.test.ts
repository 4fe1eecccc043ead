import { readFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { formatTime, REDACTED } from '@bowline/kit';
import {
  apply,
  describeCluster,
  describeWith,
  eventually,
  freshNamespace,
  helm3Path,
  helmPath,
  kubectl,
  lab,
  live,
  run,
} from '@bowline/lab/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { connectK8s } from '../../testing/connect.ts';
import { folderWith } from '../../testing/kubeconfigs.ts';
import { configMap, connectWriter, deleting, object, patching, service, workload } from '../../testing/writer.ts';

const VALUE = 'plum orchard lantern';
const TIME = '\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ';

/** Kubernetes keeps whole seconds, so what is to have an order needs a second of its own. */
const nextSecond = () => setTimeout(1020 - (Date.now() % 1000));

/** The lines about these objects without their times. Other tests change the cluster as a whole meanwhile. */
const linesAbout = (text, start) =>
  text
    .split('\n')
    .map((line) => new RegExp(`^${TIME} (${start}.*)`).exec(line)?.[1])
    .filter(Boolean);

/** Its pods are never scheduled, and so cost nothing. */
function idleWorkload(name, { replicas = 0, ...options } = {}) {
  const made = workload(name, { ...options, spec: { replicas, ...options.spec } });
  made.spec.template.spec.nodeSelector = { nowhere: 'true' };
  return made;
}

describeCluster('k8s_changes', () => {
  let client;
  beforeAll(async () => {
    client = await connectK8s();
  });

  async function inNewNamespace() {
    const namespace = await freshNamespace('changes');
    return {
      namespace,
      k: (args, stdin) => kubectl(['-n', namespace, ...args], stdin),
      changes: (args = {}) => client.text('k8s_changes', { namespace, ...args }),
      /** Waits until the controller has acted on the last write, and the second is over. */
      settled: async (kind, name) => {
        await eventually(async () => {
          const { metadata, status } = await live(kind, name, namespace);
          return metadata.generation === status?.observedGeneration;
        });
        await nextSecond();
      },
    };
  }

  it.concurrent('dates the edit of a ConfigMap and names its key, above one line of creations', async () => {
    const { namespace, k, changes } = await inNewNamespace();
    const manifest = await readFile(new URL('samples/configmap-edited.yaml', import.meta.url), 'utf8');
    await k(['apply', '-f', '-'], manifest.replace('localhost/busybox:1', lab.image));
    await k(['patch', 'configmap', 'checkout-config', '-p', '{"data":{"PAYMENT_TIMEOUT_MS":"30"}}']);
    const { managedFields } = (await live('configmap', 'checkout-config', namespace)).metadata;
    const { time } = managedFields.find(({ manager }) => manager === 'kubectl-patch');

    const text = await changes();
    expect(text).toContain(`\n${time} ConfigMap checkout-config edited: key PAYMENT_TIMEOUT_MS, by kubectl-patch\n`);
    expect(text).toMatch(/^\d changes in .*PAYMENT_TIMEOUT_MS.*created.*not the person.*Cannot be known: old values/s);
    expect(text).not.toMatch(/kube-root-ca|CURRENCY|scaled|ServiceAccount/);
    expect(await changes({ kind: 'svc' })).toMatch(/^1 change to services .*\n\S+ Service checkout created/);
    expect(await changes({ since: '2h', until: '1h' })).toMatch(/^No changes found/);
    const earlier = formatTime(Date.now() - 600_000);
    expect(await changes({ since: earlier.slice(11), until: 'now' })).toContain(` from ${earlier} to `);
  });

  it.concurrent('shows rollouts with masked diffs, and dates a rollback by when it was made', async () => {
    const { namespace, k, changes, settled } = await inNewNamespace();
    await apply(idleWorkload('web'), namespace);
    await settled('deployment', 'web');
    await k(['set', 'env', 'deploy/web', 'MODE=fast', 'DB_PASSWORD=plum-orchard-77']);
    await k(['annotate', 'deploy/web', 'kubernetes.io/change-cause=Go faster']);
    await settled('deployment', 'web');
    const before = Date.now();
    await k(['rollout', 'undo', 'deploy/web']);
    await settled('deployment', 'web');

    const text = await changes({ kind: 'deploy', name: 'web' });
    const [, time] = new RegExp(`^(${TIME}).* Deployment web rolled back to revision 1, as revision 3`, 'm').exec(text);
    expect(Date.parse(time)).toBeGreaterThan(before - 1000);
    expect(text).toMatch(/rolled back.*\n {2}- .*MODE.*rolled out revision 2.*change-cause: Go faster\n {2}\+ .*MODE/s);
    expect(text).toContain(REDACTED);
    expect(text).not.toContain('plum-orchard');
  });

  it.concurrent('tells a scaling from the steps of a rollout', async () => {
    const { namespace, k, changes, settled } = await inNewNamespace();
    await apply(idleWorkload('api', { replicas: 1, spec: { strategy: { type: 'Recreate' } } }), namespace);
    await settled('deployment', 'api');
    await k(['set', 'env', 'deploy/api', 'MODE=fast']);
    await eventually(
      async () =>
        (await live('deployment', 'api', namespace)).status.updatedReplicas === 1 &&
        (await k(['get', 'events'])).match(/Scaled up/g)?.length === 2,
    );
    await k(['scale', 'deploy/api', '--replicas=2']);
    await eventually(async () =>
      expect(linesAbout(await changes({ name: 'api' }), 'Deployment')).toEqual([
        'Deployment api scaled from 1 to 2, by kubectl scale',
        'Deployment api rolled out revision 2, by kubectl-set',
        expect.stringContaining('Deployment api created'),
      ]),
    );
  });

  it.concurrent('follows a StatefulSet', async () => {
    const { namespace, k, changes, settled } = await inNewNamespace();
    await apply(
      idleWorkload('db', { kind: 'StatefulSet', replicas: 3, spec: { podManagementPolicy: 'Parallel' } }),
      namespace,
    );
    await settled('statefulset', 'db');
    await k(['scale', 'sts/db', '--replicas=0']);
    await settled('statefulset', 'db');
    await k(['set', 'image', 'sts/db', '*=other:2']);
    await settled('statefulset', 'db');
    await k(['rollout', 'undo', 'sts/db']);
    await eventually(async () =>
      expect(linesAbout(await changes({ kind: 'sts' }), 'StatefulSet').map((line) => line.split(', by')[0])).toEqual([
        'StatefulSet db rolled back to an earlier revision, as revision 3',
        'StatefulSet db rolled out revision 2',
        'StatefulSet db scaled from 3 to 0',
        'StatefulSet db created',
      ]),
    );
  });

  it.concurrent("names a Secret's keys and no value, and what other objects hold now", async () => {
    const { namespace, k, changes } = await inNewNamespace();
    const rbac = 'rbac.authorization.k8s.io/v1';
    await apply(
      [
        object('v1', 'Secret', 'db', { stringData: { user: 'shop', phrase: 'first phrase of all' } }),
        service('web', { selector: { app: 'web' } }),
        object('networking.k8s.io/v1', 'NetworkPolicy', 'wall', { spec: { podSelector: {} } }),
        object(rbac, 'Role', 'reader', { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get', 'list'] }] }),
      ],
      namespace,
    );
    await nextSecond();
    const patch = (name, body) => k(['patch', name, '--type=merge', '-p', JSON.stringify(body)]);
    await Promise.all([
      patch('secret/db', {
        stringData: { phrase: VALUE },
        metadata: { annotations: { 'kubernetes.io/change-cause': VALUE } },
      }),
      patch('service/web', { spec: { selector: { app: 'wbe' } } }),
      patch('networkpolicy/wall', { spec: { policyTypes: ['Egress'] } }),
      patch('role/reader', { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }] }),
    ]);
    const text = await changes();
    expect(text).toContain('Secret db edited, among: key phrase, by kubectl-patch\n');
    expect(text).toContain('Service web edited: spec.selector, by kubectl-patch\n  now spec.selector: {"app":"wbe"}');
    expect(text).toContain('NetworkPolicy wall edited: spec.policyTypes, by kubectl-patch');
    expect(text).toMatch(/Role reader edited: rules, by kubectl-patch\n {2}now rules: .*"verbs":\["get"\]/);
    expect(text).not.toMatch(/plum|first phrase|cGx1bS/);
  });

  it.concurrent("lists each of Bowline's writes once, deletions and undos too", async () => {
    const { namespace, settled } = await inNewNamespace();
    const writer = await connectWriter({ namespace });
    await apply([idleWorkload('web'), configMap('a', { x: '1', y: '1' }), configMap('b', { x: '1' })], namespace);
    await settled('deployment', 'web');
    const patched = await writer.write(patching('configmap', 'a', { data: { x: '2' } }));
    const undone = await writer.undo();
    const scaled = await writer.write({ action: 'scale', kind: 'deploy', name: 'web', replicas: 1 });
    const deleted = await writer.write(deleting('configmap', 'b'));
    await eventually(async () => {
      const lines = linesAbout(await writer.text('k8s_changes'), '(?:ConfigMap|Deployment) \\S+ (?!created)');
      expect(lines.sort()).toEqual(
        [
          `ConfigMap a edited: key x, by Bowline (change ${patched.change})`,
          `ConfigMap a edited: key x, by Bowline (change ${undone.change}, the undo of ${patched.change})`,
          `ConfigMap b deleted, by Bowline (change ${deleted.change})`,
          `Deployment web scaled from 0 to 1, by Bowline (change ${scaled.change})`,
        ].sort(),
      );
    });
    expect(await writer.text('k8s_get', { kind: 'changes' })).toMatch(/only Bowline's own writes.*k8s_changes/);

    const scoped = await connectWriter({ namespace, scope: { enabled_resource_kinds: ['deploy'] } }, writer.state);
    expect(await scoped.text('k8s_changes')).not.toMatch(/ConfigMap/);
  });

  it('shows a node that was cordoned and tainted', async () => {
    const { namespace: name, k, changes } = await inNewNamespace();
    await apply({ apiVersion: 'v1', kind: 'Node', metadata: { name, labels: { made: 'up' } } });
    onTestFinished(() => k(['delete', 'node', name]));
    await k(['cordon', name]);
    await k(['taint', 'node', name, 'gpu=yes:NoSchedule']);
    expect(linesAbout(await changes(), `Node ${name} (?!joined)`).sort()).toEqual([
      `Node ${name} cordoned, by kubectl`,
      `Node ${name} had its taints edited, now gpu=yes:NoSchedule, by kubectl-taint`,
    ]);
  });

  it.concurrent('says so if an object keeps no record of its edits, or none has the name', async () => {
    const { namespace, k, changes } = await inNewNamespace();
    await k(['create', 'configmap', 'empty']);
    await k(['patch', 'configmap', 'empty', '-p', '{"data":{"a":"1"}}']);
    expect(await changes({ kind: 'cm' })).toContain(`no managedFields: edits to ConfigMap ${namespace}/empty.`);
    expect(await changes({ name: 'emty' })).toContain('No object that was read has that name.');
  });

  it.concurrent('says what it could not read, and refuses what is out of scope or mistyped', async () => {
    const { namespace } = await inNewNamespace();
    const viewer = await connectK8s({ namespace, kubeconfig: lab.readOnly.kubeconfig });
    expect(await viewer.text('k8s_changes')).toMatch(
      /^.*could not be read.*\n[^]*Not read \(forbidden\): .*nodes.*secrets/,
    );
    expect(await viewer.error('k8s_changes', { kind: 'secrets' })).toContain('Forbidden');

    const scoped = await connectK8s({ namespace, scope: { namespaces: [namespace] } });
    expect(await scoped.text('k8s_changes')).toContain('Not read (outside k8s.scope): events of nodes');
    expect(linesAbout(await scoped.text('k8s_changes', { kind: 'ns' }), '')).toEqual([
      expect.stringContaining(namespace),
    ]);
    for (const args of [{ namespace: 'default' }, { all_namespaces: true }, { kind: 'ns', name: 'default' }])
      expect(await scoped.error('k8s_changes', args)).toContain('outside k8s.scope');

    expect(await client.error('k8s_changes', { namespace: 'no-such' })).toContain('There is no namespace "no-such"');
    expect(await client.error('k8s_changes', { namespace, kind: 'cm', name: 'none' })).toContain('was not found');
    expect(await client.error('k8s_changes', { since: 'today' })).toContain('since must be a duration');
    expect(await client.error('k8s_changes', { since: '1m', until: '1h' })).toContain('must be before until');
  });

  for (const [major, fetch] of Object.entries({ 3: helm3Path, 4: helmPath })) {
    describeWith(fetch, `with Helm ${major}`, (helm) => {
      it('lists a release once, with what it wrote below it', async () => {
        const { namespace, changes } = await inNewNamespace();
        const install = (version) => {
          const labels = { chart: version };
          const chart = folderWith({
            'Chart.yaml': { apiVersion: 'v2', name: 'shop', version },
            'templates/a.yaml': { ...object('v1', 'Secret', 'db'), stringData: { phrase: `${VALUE} ${version}` } },
            'templates/b.yaml': { ...service('web'), metadata: { name: 'web', labels } },
          });
          return run(helm, ['upgrade', '--install', 'shop', chart, '--kubeconfig', lab.kubeconfig, '-n', namespace]);
        };
        await install('1.0.0');
        await nextSecond();
        await install('1.1.0');
        const text = await changes();
        expect(text).toContain(
          [
            'Helm release shop got revision 2, now deployed, by helm',
            '  chart shop-1.1.0, was shop-1.0.0: Upgrade complete',
            '  Secret db edited, among: key phrase',
            '  edited Service web\n',
          ].join('\n'),
        );
        expect(linesAbout(text, '.*edited')).not.toContainEqual(expect.stringContaining('helm'));
        expect(text).not.toMatch(/plum|sh\.helm/);
      });
    });
  }
});
