// A diagnosis that knows old values: from the edit, through each fix, until the errors have stopped.
import { apply, busybox, describeNode, eventually, freshNamespace, kubectl, live } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { connectWatching } from '../testing/history.ts';
import { configMap, deployment, fromKey, service } from './testing/objects.ts';
import { findingsAbout, reportOf } from './testing/scenario.ts';

const pricing = (value) =>
  `while :; do if [ "${value}" = EUR ]; then echo "INFO priced"; else echo "ERROR cannot price the order"; fi; sleep 0.5; done`;

function withFile(name, script) {
  const spec = busybox(script, { volumeMounts: [{ name: 'settings', mountPath: '/cfg' }] });
  return deployment(name, { ...spec, volumes: [{ name: 'settings', configMap: { name } }] });
}

const withVariable = (name, key = 'currency') =>
  deployment(name, busybox(pricing('$CURRENCY'), { env: [fromKey('CURRENCY', 'configMapKeyRef', name, key)] }));

describeNode('a diagnosis with a history', () => {
  let namespace, client;
  const k = (...args) => kubectl(['-n', namespace, ...args]);
  const edit = (name, data) => k('patch', `cm/${name}`, '-p', JSON.stringify({ data }));
  const rolledOut = (name) => k('rollout', 'status', `deploy/${name}`, '--timeout=200s');
  const restart = (name) => k('rollout', 'restart', `deploy/${name}`).then(() => rolledOut(name));
  /** A change to a pod makes the kubelet renew its files at once. */
  const renewFiles = (name) => k('annotate', 'pods', '-l', `app=${name}`, '--overwrite', `renewed=${Date.now()}`);
  const findingsOf = async (name) => findingsAbout(await reportOf(client, { kind: 'deploy', name }), name);
  const findingOf = (name, rule, prod = () => Promise.resolve()) =>
    eventually(async () => {
      await prod();
      const findings = await findingsOf(name);
      expect(findings).toMatchObject([{ rule }]);
      return findings[0];
    });
  const untilWell = (name, prod = () => Promise.resolve()) =>
    eventually(async () => {
      await prod();
      expect(await k('logs', `deploy/${name}`, '--tail=1')).toContain('INFO');
      expect(await findingsOf(name)).toEqual([]);
    });

  beforeAll(async () => {
    namespace = await freshNamespace('history');
    const call = `while :; do timeout 5 wget -q -O /dev/null http://site/ 2>/tmp/e && echo "INFO done" || echo "ERROR $(cat /tmp/e)"; sleep 0.5; done`;
    await apply(
      [
        ...['variable', 'file', 'keyless', 'remade'].map((name) => configMap(name, { currency: 'EUR', other: 'x' })),
        configMap('masked', { password: 'plum-orchard-77' }),
        withVariable('variable'),
        withVariable('keyless'),
        withVariable('remade'),
        service('priced', 'remade'),
        withFile('file', pricing('$(cat /cfg/currency)')),
        withFile('masked', pricing('$(grep -q 77 /cfg/password && echo EUR)')),
        deployment('site', busybox('echo hello > /tmp/index.html; exec httpd -f -p 8080 -h /tmp')),
        service('site', 'site'),
        deployment(
          'caller',
          busybox(`until timeout 5 wget -q -O /dev/null http://site/ 2>/dev/null; do sleep 0.5; done; ${call}`),
        ),
      ],
      namespace,
    );
    client = await connectWatching(namespace);
    await k('wait', '--for=condition=Available', '--timeout=200s', 'deploy', '--all');
    // An edit must come in a later second than the start of the pods.
    const readyAt = Date.now();
    await eventually(() => Date.now() > readyAt + 1000);
  });

  it.concurrent('puts back a value that pods read at their start, and then restarts them', async () => {
    await edit('variable', { currency: 'euro' });
    await edit('variable', { other: 'y' });
    await restart('variable');
    const finding = await findingOf('variable', 'errors-after-edit');
    expect(finding.edit).toMatchObject({
      by: 'kubectl-patch',
      diff: ['- data.currency: EUR', '+ data.currency: euro'],
    });
    expect(finding.path.map(({ object, text }) => `${object.kind} ${text}`)).toEqual([
      'Deployment logs errors',
      'ConfigMap was edited',
    ]);
    expect(finding.fixes).toMatchObject([
      { arguments: { patch: '{"data":{"currency":"EUR"}}' }, wait: { name: 'variable' } },
    ]);
    expect(await client.text('k8s_diagnose', { kind: 'deploy', name: 'variable' })).toMatch(
      /changed: ConfigMap variable, .*\n +- data.currency: EUR\n.*\n +fix: Put back the old value of currency: k8s_apply/,
    );

    await client.write(finding.fixes[0].arguments);
    const stale = await findingOf('variable', 'stale-value');
    expect(stale.cause).toContain('which has been put back since, but its pods read the value only when they start');
    await client.write(stale.fixes[0].arguments);
    await rolledOut('variable');
    await untilWell('variable');
  });

  it.concurrent('puts back a value in a mounted file, with no restart while the kubelet may still renew it', async () => {
    // A removed key leaves no trace in the object.
    await edit('file', { currency: null });
    const finding = await findingOf('file', 'errors-after-edit', () => renewFiles('file'));
    expect(finding).toMatchObject({ edit: { diff: ['- data.currency: EUR'] }, fixes: [{ delay_seconds: 150 }] });
    await client.write(finding.fixes[0].arguments);
    // The kubelet may already have renewed the file.
    const left = await eventually(async () => {
      const findings = await findingsOf('file');
      return findings.every(({ rule }) => rule === 'stale-value') && findings;
    });
    expect(left.flatMap(({ fixes }) => fixes)).toEqual([]);
    await untilWell('file', () => renewFiles('file'));
  });

  it.concurrent('says why it does not put back a masked value', async () => {
    await edit('masked', { password: 'plum-orchard-88' });
    const finding = await findingOf('masked', 'errors-after-edit', () => renewFiles('masked'));
    expect(finding.fixes).toEqual([]);
    expect(finding.evidence.at(-1)).toContain('The old value of data.password is masked');
    expect(JSON.stringify(finding)).not.toContain('plum');
  });

  it.concurrent('puts back a Service that was deleted', async () => {
    await untilWell('caller');
    const { spec } = await live('svc', 'site', namespace);
    await k('delete', 'svc/site');
    const finding = await findingOf('caller', 'missing-service');
    expect(finding.cause).toMatch(/^it was deleted at \S+, and Deployment caller still calls it$/);
    expect(finding.path.map(({ text }) => text)).toEqual(['logs errors', 'does not exist']);
    await client.write(finding.fixes[0].arguments);
    expect((await live('svc', 'site', namespace)).spec).toEqual(spec);
    await untilWell('caller');
  });

  it.concurrent("puts back a Service's selector, and a ConfigMap that was deleted and made anew", async () => {
    await k('set', 'selector', 'svc/priced', 'app=elsewhere');
    const ofService = await eventually(async () => {
      const [finding] = findingsAbout(await reportOf(client, { kind: 'svc', name: 'priced' }), 'priced');
      return finding?.edit ? finding : false;
    });
    expect(ofService.fixes[0].arguments.patch).toBe('{"spec":{"selector":{"app":"remade"}}}');

    await k('delete', 'cm/remade');
    await k('create', 'cm', 'remade', '--from-literal=currency=euro', '--from-literal=other=x');
    await restart('remade');
    const { fixes } = await findingOf('remade', 'errors-after-edit');
    expect(fixes[0].arguments.patch).toBe('{"data":{"currency":"EUR"}}');
  });

  it.concurrent('puts back the key, and the ConfigMap, for lack of which a pod cannot start', async () => {
    await edit('keyless', { currency: null });
    await k('rollout', 'restart', 'deploy/keyless');
    const { fixes } = await findingOf('keyless', 'missing-key');
    expect(fixes[0].arguments.patch).toBe('{"data":{"currency":"EUR"}}');
    await k('delete', 'cm/keyless');
    expect((await findingOf('keyless', 'missing-reference')).fixes[0].summary).toBe(
      'Put back the deleted ConfigMap keyless',
    );
  });
});
