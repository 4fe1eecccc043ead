import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { startHttp } from '@bowline/kit/testing';
import { parseYaml } from '@bowline/kit/yaml';
import { programPath } from '@bowline/lab';
import { apply, describeCluster, eventually, freshNamespace, kubectl, lab, live } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';

const TOKENS = { ONCALL_TOKEN: 'the-token-of-the-person', ALERTS_TOKEN: 'the-token-of-alertmanager' };

/** Applies the overlay under a name of its own, and gives its objects as the API server admitted them. */
async function deploy(folder, namespace) {
  const resources = [relative(folder, join(import.meta.dirname, '../deploy'))];
  // No volume here is for this claim, and it must not take another test's.
  const patch = '[{"op": "add", "path": "/spec/storageClassName", "value": "none"}]';
  const patches = [{ target: { kind: 'PersistentVolumeClaim' }, patch }];
  writeFileSync(
    join(folder, 'kustomization.yaml'),
    JSON.stringify({ resources, namespace, nameSuffix: `-${namespace}`, patches }),
  );
  const names = [`bowline-console-${namespace}`, `bowline-console-fixes-${namespace}`];
  onTestFinished(() => kubectl(['delete', 'clusterrole,clusterrolebinding', ...names, '--ignore-not-found']));
  const applied = await kubectl(['apply', '--server-side', '--warnings-as-errors', '-k', folder, '-o', 'yaml']);
  return (kind) => parseYaml(applied, '')[0].items.find((object) => object.kind === kind);
}

/** Runs the console here as its pod would: same arguments, config, variables and account. */
async function runAsPod(folder, namespace, find) {
  const [{ args, env }] = find('Deployment').spec.template.spec.containers;
  const token = await kubectl(['create', 'token', find('ServiceAccount').metadata.name, '-n', namespace]);
  const config = JSON.parse(find('ConfigMap').data['config.json']);
  Object.assign(config.k8s, { service_account_dir: folder, scope: { namespaces: [namespace] }, namespace });
  const files = { token, namespace, 'ca.crt': readFileSync(lab.caFile), 'config.json': JSON.stringify(config) };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);

  const here = (text) =>
    text
      .replace('/etc/bowline', folder)
      .replace('0.0.0.0:8080', '127.0.0.1:0')
      .replace(/^\/state/, folder);
  const { hostname, port } = new URL(lab.server);
  const server = await startHttp(programPath('cli'), args.map(here), {
    ...Object.fromEntries(env.map(({ name, value }) => [name, here(value)])),
    ...TOKENS,
    KUBERNETES_SERVICE_HOST: hostname,
    KUBERNETES_SERVICE_PORT: port,
  });
  onTestFinished(() => server.stop());
  return server;
}

/** As Alertmanager does, by the Service's name. `fetch` cannot set the Host. */
function postAlert(url, labels) {
  const headers = { host: 'bowline-console.bowline.svc', authorization: `Bearer ${TOKENS.ALERTS_TOKEN}` };
  const alerts = [{ status: 'firing', labels, annotations: {}, startsAt: new Date().toISOString(), fingerprint: 'a1' }];
  return new Promise((resolve, reject) => {
    const posting = request(`${url}/alerts`, { method: 'POST', headers }, (reply) =>
      resolve(reply.resume().statusCode),
    );
    posting.on('error', reject).end(JSON.stringify({ version: '4', status: 'firing', alerts }));
  });
}

describeCluster('the console’s overlay', () => {
  it('is admitted as restricted, keeps its state on a volume, and can fix only where its role is bound', async () => {
    const namespace = await freshNamespace('console');
    const folder = realpathSync(mkdtempSync(join(homedir(), 'pod-')));
    const find = await deploy(folder, namespace);
    const { volumes, containers } = find('Deployment').spec.template.spec;
    const volume = volumes.find(
      (one) => one.persistentVolumeClaim?.claimName === find('PersistentVolumeClaim').metadata.name,
    );
    const { mountPath } = containers[0].volumeMounts.find(({ name }) => name === volume.name);
    expect(containers[0].env).toContainEqual({ name: 'XDG_STATE_HOME', value: mountPath });

    await apply(
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'pricing' }, data: { currency: 'EUR' } },
      namespace,
    );
    const { url } = await runAsPod(folder, namespace, find);
    const headers = { authorization: `Bearer ${TOKENS.ONCALL_TOKEN}` };
    const get = async (path) => (await fetch(`${url}/api/${path}`, { headers })).json();
    const post = async (path, body) =>
      (await fetch(`${url}/api/${path}`, { method: 'POST', headers, body: JSON.stringify(body) })).json();
    expect(await postAlert(url, { alertname: 'Down', namespace })).toBe(200);
    expect(await get('incidents')).toHaveLength(1);

    // The watch may still be starting, so the edit is repeated until it is seen.
    let edits = 0;
    const entry = await eventually(
      async () => {
        const seen = (await get(`changes?namespace=${namespace}`)).timeline.entries.find(({ put_back: fix }) => fix);
        if (!seen)
          await kubectl([
            'patch',
            'cm',
            'pricing',
            '-n',
            namespace,
            '-p',
            `{"data": {"currency": "wrong-${++edits}"}}`,
          ]);
        return seen ?? false;
      },
      { intervalMs: 1000 },
    );
    const putBack = () => post('changes/put-back', { entry: entry.id, namespace });
    expect((await putBack()).error.message).toContain('Forbidden');

    const account = `--serviceaccount=${namespace}:${find('ServiceAccount').metadata.name}`;
    await kubectl([
      'create',
      'rolebinding',
      'fixes',
      '-n',
      namespace,
      `--clusterrole=bowline-console-fixes-${namespace}`,
      account,
    ]);
    const { id } = await eventually(async () => (await putBack()).question ?? false);
    expect(await post(`questions/${id}`, { approve: true })).toMatchObject({
      state: 'done',
      result: { change: expect.any(String) },
    });
    const { currency } = (await live('configmap', 'pricing', namespace)).data;
    expect(entry.diff).toContain(`- data.currency: ${currency}`);
  });
});
