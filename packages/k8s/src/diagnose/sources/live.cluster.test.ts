import { apply, busybox, describeCluster, eventually, freshNamespace } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { connectK8s } from '../../testing/connect.ts';
import { startRelay } from '../../testing/relay.ts';
import { deployment } from '../testing/objects.ts';
import { reportOf } from '../testing/scenario.ts';

describeCluster('diagnosis through injected faults', () => {
  it('does not count a read that failed as healthy', async () => {
    const before = ({ url, response }) => url.includes('/services') && response.writeHead(500).end('etcd is unwell');
    const client = await connectK8s({ kubeconfig: await startRelay({ before }) });
    const text = await client.text('k8s_diagnose', { namespace: await freshNamespace() });
    expect(text).toMatch(
      /^The diagnosis .* is incomplete\..*\nNot checked: metrics and alerts, services \(.*etcd is unwell\)/,
    );
  });

  it('does not say that no pod is Ready if it may not read them', async () => {
    const before = ({ url, response }) => url.includes('/pods') && response.writeHead(403).end('forbidden');
    const client = await connectK8s({ kubeconfig: await startRelay({ before }) });
    const { coverage } = await reportOf(client, { namespace: await freshNamespace() });
    expect(coverage).toContain('no log, since the pods could not be');
  });

  it('gives up on a read that hangs, and reports the rest', async () => {
    const namespace = await freshNamespace();
    await apply(deployment('web', { ...busybox(), serviceAccountName: 'absent' }), namespace);
    const direct = await connectK8s();
    await eventually(async () => (await reportOf(direct, { namespace })).findings.length > 0);
    const before = ({ url }) => url.includes('/ingresses') && new Promise(() => {});
    expect(await reportOf(await connectK8s({ kubeconfig: await startRelay({ before }) }), { namespace })).toMatchObject(
      {
        findings: [{ rule: 'missing-service-account' }],
        not_checked: [{ what: 'ingresses', why: 'timed out' }],
        conclusive: false,
      },
    );
  });
});
