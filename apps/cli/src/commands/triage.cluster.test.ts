import { apply, busybox, describeNode, eventually, freshNamespace, kubectl, lab } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { User } from '../testing/user.ts';

/** No line wraps in it. */
const WIDE = { columns: 500, rows: 50 };

/** A Deployment whose variable names the wrong key, and which runs `script` once that is mended. */
async function misconfigured(script, { probes = {}, toolset = 'compact' } = {}) {
  const namespace = await freshNamespace('triage');
  const env = [{ name: 'REGION', valueFrom: { configMapKeyRef: { name: 'settings', key: 'REGION' } } }];
  const readinessProbe = { tcpSocket: { port: 8080 }, periodSeconds: 1, timeoutSeconds: 2 };
  const labels = { app: 'web' };
  const spec = {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: busybox(script, { env, readinessProbe, ...probes }) },
  };
  await apply(
    [
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { region: 'eu' } },
      { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec },
    ],
    namespace,
  );
  await eventually(async () =>
    expect(await kubectl(['get', 'pods', '-n', namespace])).toContain('CreateContainerConfigError'),
  );
  return {
    user: new User({ k8s: { enabled: true, kubeconfig: lab.kubeconfig, namespace, allow_writes: true, toolset } }),
    key: () => kubectl(['get', 'deploy', 'web', '-n', namespace, '-o', 'jsonpath={..configMapKeyRef.key}']),
  };
}

/** A Ready Deployment that calls a misspelt host, which it gets from a ConfigMap as a variable. */
async function callingWrongHost(toolset) {
  const namespace = await freshNamespace('triage');
  const deployment = (name, script, container) => {
    const labels = { app: name };
    const template = { metadata: { labels }, spec: busybox(script, container) };
    return {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name },
      spec: { selector: { matchLabels: labels }, template },
    };
  };
  const calls =
    'while sleep 1; do nslookup -type=a "$API_HOST" | grep -q "^Name" && echo ok || echo "ERROR lookup $API_HOST: no such host"; done';
  await apply(
    [
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { API_HOST: 'prodcuts' } },
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { name: 'products' },
        spec: { selector: { app: 'products' }, ports: [{ port: 80 }] },
      },
      deployment('products', 'exec httpd -f -p 80'),
      deployment('web', calls, { envFrom: [{ configMapRef: { name: 'settings' } }] }),
    ],
    namespace,
  );
  await kubectl(['wait', '-n', namespace, '--for=condition=Available', '--timeout=200s', 'deploy', '--all']);
  await eventually(async () =>
    expect(await kubectl(['logs', '-n', namespace, 'deploy/web'])).toMatch(/(ERROR[^]*){3}/),
  );
  return new User({ k8s: { enabled: true, kubeconfig: lab.kubeconfig, namespace, allow_writes: true, toolset } });
}

describeNode('bowline triage', () => {
  it('mends a host in a ConfigMap, then restarts the pods that still have the old one', async () => {
    const terminal = (await callingWrongHost('granular')).terminal(['triage'], WIDE);
    expect(await terminal.until('[y/N]')).toMatch(/: prodcuts\s+│ \+ [^]*: products/);
    terminal.type('y\r');
    expect(await terminal.until('[y/N]')).toMatch(/Not fixed yet: its pods started before[^]*Fix: Restart it/);
    terminal.type('y\r');
    expect(await terminal.until('No problems found')).toContain('Fixed');
    expect(await terminal.status).toBe(0);
  });

  it('changes nothing without a yes, and mends the fault with one', async () => {
    const { user, key } = await misconfigured('exec httpd -f -p 8080');
    expect(await user.run(['triage', '--mode', 'auto'], 'y\n')).toMatchObject({
      status: 1,
      err: expect.stringContaining('there is no terminal'),
    });

    const declining = user.terminal(['triage'], WIDE);
    await declining.until('[y/N]');
    declining.type('\r');
    expect([await declining.status, await key()]).toEqual([1, 'REGION']);

    const terminal = user.terminal(['triage'], WIDE);
    expect(await terminal.until('[y/N]')).toMatch(/: REGION\s+│ \+ [^]*: region/);
    terminal.type('y\r');
    expect(await terminal.until('No problems found')).toContain('Fixed');
    expect([await terminal.status, await key()]).toEqual([0, 'region']);
  });

  it('does not call it fixed if a probe kills the new pod after it is ready', async () => {
    const livenessProbe = { httpGet: { path: '/healthz', port: 8080 }, initialDelaySeconds: 12, periodSeconds: 1 };
    const { user } = await misconfigured('exec httpd -f -p 8080', { probes: { livenessProbe } });
    const terminal = user.terminal(['triage'], WIDE);
    await terminal.until('[y/N]');
    terminal.type('y\r');
    expect(await terminal.until('That did not help')).toMatch(/Not fixed yet: .*liveness probe/);
    await terminal.until('[y/N]');
    terminal.type('\r');
    expect(await terminal.until('Not fixed: Deployment')).not.toContain('No problems found');
    expect(await terminal.status).toBe(1);
  });

  it.for(['compact', 'granular'])('offers to undo a fix that did not help, with the %s toolset', async (toolset) => {
    const { user, key } = await misconfigured('echo no licence; exit 1', { toolset });
    const terminal = user.terminal(['triage'], WIDE);
    await terminal.until('[y/N]');
    terminal.type('y\r');
    expect(await terminal.until('That did not help')).toMatch(/Not fixed yet: .*exit code 1/);
    expect(await terminal.until('[y/N]')).toMatch(/: region\s+│ \+ [^]*: REGION/);
    terminal.type('y\r');
    expect([await terminal.status, await key()]).toEqual([1, 'REGION']);
  });
});
