import { apply, describeCluster, freshNamespace, kubectl } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { connectK8s } from '../../testing/connect.ts';
import { configMap, kubeconfigWithRules, object, service, workload } from '../../testing/writer.ts';

const PHRASE = 'plum-orchard-lantern';

describeCluster('several kinds in one call', () => {
  let namespace, client;
  const get = (args) => client.text('k8s_get', args);
  const fail = (args) => client.error('k8s_get', args);

  beforeAll(async () => {
    namespace = await freshNamespace();
    client = await connectK8s({ namespace });
    const many = Array.from({ length: 150 }, (_, index) => configMap(`settings-${'x'.repeat(60)}-${index}`, {}));
    const secret = object('v1', 'Secret', 'web', { stringData: { phrase: PHRASE } });
    await apply([workload('web', { spec: { paused: true } }), service('web'), secret, ...many], namespace);
  });

  it('reads for all what kubectl does, and names the kinds that are empty', async () => {
    const text = await get({ kind: 'all' });
    const names = await kubectl(['get', 'all', '-n', namespace, '-o', 'name']);
    expect(names.trim().split('\n')).toEqual(['service/web', 'deployment.apps/web']);
    expect(text.match(/^\d+ \w+/gm)).toEqual(['1 service', '1 deployment']);
    expect(text).toMatch(/\nNone in .*: pods, replicationcontrollers, .*jobs/);
    expect(text).not.toMatch(/secret|configmap/);
  });

  it('keeps the order of a list, and shows each kind once', async () => {
    const text = await get({ kind: 'secret, Deployment,deploy,ALL,' });
    expect(text.match(/^\d+ \w+/gm)).toEqual(['1 secret', '1 deployment', '1 service']);
  });

  it('leaves room for a short table beside a long one, whose cursor works', async () => {
    const text = await get({ kind: 'cm,svc' });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(8192);
    expect(text).toMatch(/\n\n1 service .*\nNAME.*\nweb .*$/);
    const [, kind, cursor] = /pass kind "(\w+)" with cursor "(.*?)"/.exec(text);
    const rest = await get({ kind, cursor });
    expect(new Set(`${text}\n${rest}`.match(/^settings-\S+/gm)).size).toBe(150);
  });

  it.each([undefined, 'yaml'])('shows the objects of one name, masked, in the view %s', async (view) => {
    const text = await get({ kind: 'secret,svc,pod', name: 'web', view });
    expect(text).toMatch(/Secret.*phrase.*Service.*None named "web" in .*: pods\.$/s);
    expect(text).not.toContain(PHRASE);
    expect(text).not.toContain(Buffer.from(PHRASE).toString('base64'));
  });

  it('keeps to the scope for each kind', async () => {
    const scope = { namespaces: [namespace], enabled_resource_kinds: ['deploy'] };
    const scoped = await connectK8s({ namespace, scope });
    const text = await scoped.text('k8s_get', { kind: 'all' });
    expect(text.match(/^\d+ \w+/gm)).toEqual(['1 deployment']);
    expect(text).toMatch(/Not read \(outside k8s.scope\): .*services/);
    for (const args of [{ kind: 'deploy,secret' }, { namespace: 'default' }, { all_namespaces: true }])
      expect(await scoped.call('k8s_get', { kind: 'all', ...args })).toMatchObject({ failure: 'refused' });
  });

  it('says which kinds are forbidden, and shows the others', async () => {
    const rules = [{ apiGroups: [''], resources: ['services'], verbs: ['list'] }];
    const limited = await connectK8s({ namespace, kubeconfig: await kubeconfigWithRules(namespace, 'lister', rules) });
    const text = await limited.text('k8s_get', { kind: 'role,svc,secret' });
    expect(text).toMatch(/^1 service .*\n\nNot read \(forbidden\): roles, secrets\.$/s);
    expect(await limited.error('k8s_get', { kind: 'role,secret' })).toMatch(/forbidden|may not/i);
  });

  it.each([
    [{ kind: 'svc,gizmo' }, 'no kind "gizmo"'],
    [{ kind: ',' }, 'names no kind'],
    [{ kind: 'all,events', namespace: 'no-such-place' }, '"no-such-place" was not found'],
    [{ kind: 'svc,deploy', name: 'absent' }, 'None named "absent"'],
    [{ kind: 'all', view: 'logs' }, 'takes one kind'],
    [{ kind: 'cm,svc', cursor: '2:web' }, 'A cursor belongs to one kind'],
  ])('fails for %j', async (args, message) => {
    expect(await fail(args)).toContain(message);
  });

  it('lists the changes to the kinds of a list', async () => {
    const text = await client.text('k8s_changes', { kind: 'deploy,svc' });
    expect(text).toMatch(/Deployment web/);
    expect(text).toMatch(/Service web/);
    expect(text).not.toMatch(/Secret web/);
    expect(await client.text('k8s_changes', { kind: 'all', name: 'web' })).toMatch(/Secret web/);
  });

  it('diagnoses everything for all', async () => {
    const firstLine = async (args) => (await client.text('k8s_diagnose', args)).split('\n')[0];
    expect(await firstLine({ kind: 'all' })).toBe(await firstLine({}));
  });
});
