import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { selfSignedCertificate, startStandIn } from '../services/stand-in.ts';
import { apply, describeCluster, eventually, freshNamespace, kubectl, lab, tempFolder } from '../testing/index.ts';
import { hasEgress } from './egress.ts';
import { exposeAsService } from './expose.ts';
import { Objects } from './objects.ts';

async function standIn(body, tls) {
  const server = await startStandIn(tls);
  onTestFinished(server.stop);
  server.answer(body);
  return server;
}

describeCluster('the API server', () => {
  describe.runIf(hasEgress(lab))('through its egress', () => {
    it('proxies to a server on loopback that is exposed as a Service', async () => {
      const namespace = await freshNamespace();
      const { url } = await standIn({ body: { from: 'loopback' } });
      await exposeAsService(lab, { namespace, name: 'outside', url });
      const path = `/api/v1/namespaces/${namespace}/services/outside:web/proxy/hello`;
      expect(await kubectl(['get', '--raw', path])).toContain('"from":"loopback"');
    });

    it('calls a webhook on loopback', async () => {
      const namespace = await freshNamespace();
      const folder = tempFolder();
      onTestFinished(folder.remove);
      const tls = await selfSignedCertificate(folder.path);
      const refuse = ({ body }) => {
        const review = JSON.parse(body);
        const response = { uid: review.request.uid, allowed: false, status: { message: 'said the webhook' } };
        return { body: { ...review, response } };
      };
      const { url } = await standIn(refuse, tls);
      const webhook = {
        name: 'refuse.lab.test',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        clientConfig: { url, caBundle: btoa(tls.cert) },
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE', 'UPDATE'], resources: ['secrets'] }],
      };
      const kind = 'ValidatingWebhookConfiguration';
      const metadata = { name: namespace };
      await apply({ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata, webhooks: [webhook] });
      onTestFinished(() => new Objects(lab).remove(kind, namespace));
      const write = () => apply({ apiVersion: 'v1', kind: 'Secret', metadata }, namespace);
      await eventually(() => expect(write()).rejects.toThrow('said the webhook'));
    });

    it.runIf(process.platform === 'linux')('dials no other address, though a server listens there', async () => {
      const server = createServer().listen(0, '127.0.0.2');
      onTestFinished(() => server.close());
      await once(server, 'listening');
      const path = `127.0.0.2:${server.address().port}`;
      const asking = request({ socketPath: join(lab.folder, 'egress.sock'), method: 'CONNECT', path }).end();
      const [reply, socket] = await once(asking, 'connect');
      socket.destroy();
      expect(reply.statusCode).toBe(403);
    });
  });
});
