import { Redactor, schemaParts } from '@bowline/kit';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { describeCluster, eventually, exposeAsService, freshNamespace, lab } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { k8sSection } from '../config.ts';
import { startRelay } from '../testing/relay.ts';
import { Contexts } from './contexts.ts';
import { findPrometheus } from './metrics/find-prometheus.ts';
import { Clusters } from './reachable-clusters.ts';
import { SeenSecrets } from './seen-secrets.ts';

const { signal } = new AbortController();

/** Gives a function that opens the cluster for a caller. All callers share one server's contexts. */
function sharedServer(section) {
  const config = k8sSection.schema(schemaParts('/', {})).parse({ kubeconfig: lab.kubeconfig, ...section });
  const dependencies = { env: {}, redactor: new Redactor([]), closing: signal, seenSecrets: new SeenSecrets() };
  const contexts = new Contexts(config, dependencies);
  onTestFinished(() => contexts.links.close());
  return (user, groups = []) => new Clusters(contexts, { user, groups }).open(undefined, signal);
}

describeCluster('an impersonated caller', () => {
  it('is not served through a proxy that drops the headers', async () => {
    const kubeconfig = await startRelay({ before: ({ response }) => delete response.req.headers['impersonate-user'] });
    await expect(sharedServer({ kubeconfig })('sre')).rejects.toThrow('ignores impersonation');
  });

  it.each([['sre '], ['sre\n'], [''], ['sre', [' owners']]])('is refused as %j %j', async (user, groups) => {
    await expect(sharedServer({})(user, groups)).rejects.toThrow('cannot be sent');
  });

  it('can have any letters in their name', async () => {
    expect((await sharedServer({})('Équipe 李')).link.connection.caller.user).toBe('Équipe 李');
  });

  it('reaches a Service with their own rights', async () => {
    const namespace = await freshNamespace();
    const standIn = await startStandIn();
    onTestFinished(standIn.stop);
    standIn.answer({ body: { status: 'success', data: { resultType: 'vector', result: [] } } });
    await exposeAsService(lab, { namespace, name: 'metrics', url: standIn.url });
    const open = sharedServer({ prometheus: { service: `${namespace}/metrics:web` } });
    const admin = await open('sre', ['system:masters']);
    await eventually(() => findPrometheus(admin, namespace));
    await expect(findPrometheus(await open('dba'), namespace)).rejects.toThrow('takes get on services/proxy');
  });
});
