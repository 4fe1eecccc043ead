import { allFilesIn } from '@bowline/kit/testing';
import { describeCluster, freshNamespace, kubectl, live } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { LAST_APPLIED } from '../../objects/object.ts';
import { configMap, connectWriter, manifestOf, workload } from '../../testing/writer.ts';

const [OLD, NEW, UNSENT] = ['plantedOldValue', 'plantedNewValue', 'plantedUnsentValue'];
const base64 = (text) => Buffer.from(text).toString('base64');
const leaksIn = (text) =>
  [OLD, NEW, UNSENT].flatMap((value) => [value, base64(value)]).filter((spelling) => text.includes(spelling));
const secret = (name, fields) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, ...fields });

describeCluster('secrets in writes', () => {
  let namespace, k8s;
  const create = (object) => kubectl(['apply', '-n', namespace, '-f', '-'], manifestOf(object));
  const withPassword = (name, value, spec) =>
    workload(name, { spec, container: { env: [{ name: 'DB_PASSWORD', value }] } });
  beforeAll(async () => {
    namespace = await freshNamespace();
    k8s = await connectWriter({ namespace });
  });

  it('names the keys that change, keeps values off the disk, and undoes from memory', async () => {
    await create(secret('db', { stringData: { one: OLD, other: UNSENT } }));
    const before = (await live('secret', 'db', namespace)).data;
    const writes = [
      await k8s.write({ action: 'apply', manifest: manifestOf(secret('db', { stringData: { one: NEW } })) }),
      await k8s.write({ action: 'patch', kind: 'secret', name: 'db', patch: `data: {added: ${base64(NEW)}}` }),
      await k8s.write({ action: 'delete', kind: 'secret', name: 'db' }),
    ];
    expect(writes[0].plan).toContain('- data.one (a hidden value)\n+ data.one (another hidden value)');
    expect(writes[1].plan).toContain('+ data.added: ');
    for (const { plan } of writes) expect(plan).toContain('ends with this process');
    expect(await k8s.text('k8s_get', { kind: 'changes' })).toContain('yes, until exit');

    const later = await connectWriter({ namespace }, k8s.state);
    expect(await later.error('k8s_plan', { action: 'undo' })).toContain('ended with the process');
    const undos = [await k8s.undo(), await k8s.undo(), await k8s.undo()];
    expect((await live('secret', 'db', namespace)).data).toEqual(before);
    expect(leaksIn(JSON.stringify([writes, undos]) + allFilesIn(k8s.state))).toEqual([]);
  });

  it('treats whatever is masked in other kinds alike', async () => {
    await create(withPassword('web', OLD));
    const manifest = manifestOf(withPassword('web', NEW), configMap('url', { dsn: `postgres://app:${NEW}@db/app` }));
    const written = await k8s.write({ action: 'apply', manifest });
    const renamed = await k8s.plan({
      action: 'patch',
      kind: 'deploy',
      name: 'web',
      patch: '[{op: replace, path: /spec/template/spec/containers/0/env/0/name, value: PLAIN}]',
    });
    expect(written.plan).toMatch(/! Deployment \S+, ConfigMap \S+: .*ends with this process/);
    expect(leaksIn(JSON.stringify([written, renamed, await k8s.undo()]) + allFilesIn(k8s.state))).toEqual([]);
  });

  it('keeps a lasting undo when the secret is only beside the change', async () => {
    await create(withPassword('beside', UNSENT, { minReadySeconds: 1 }));
    const lastApplied = async () => (await live('deploy', 'beside', namespace)).metadata.annotations[LAST_APPLIED];
    const before = await lastApplied();
    const { plan } = await k8s.write({
      action: 'apply',
      manifest: manifestOf(withPassword('beside', UNSENT, { minReadySeconds: 2 })),
    });
    expect(plan).not.toContain('ends with this process');
    await (await connectWriter({ namespace }, k8s.state)).undo();
    expect((await live('deploy', 'beside', namespace)).spec.minReadySeconds).toBe(1);
    expect(await lastApplied()).toBe(before);
    expect(leaksIn(allFilesIn(k8s.state))).toEqual([]);
  });

  it("keeps values out of the API server's complaints, and refuses a patch that would move or test one", async () => {
    await create(secret('quoted', { stringData: { one: UNSENT } }));
    await create(withPassword('quoted', UNSENT));
    const patching = (kind, patch, type) =>
      k8s.error('k8s_plan', { action: 'patch', kind, name: 'quoted', patch, patch_type: type });
    const complaints = await Promise.all([
      patching('secret', 'data: {two: "not base64!"}', 'merge'),
      patching('secret', 'dta: {}', 'merge'),
      patching('secret', 'type: other'),
      patching('deploy', 'spec: {replicas: many}', 'merge'),
      patching('deploy', 'spec: {unknown: 1}'),
      k8s.error('k8s_plan', { action: 'apply', manifest: manifestOf(secret('typed', { stringData: { one: [NEW] } })) }),
    ]);
    expect(leaksIn(complaints.join('\n'))).toEqual([]);
    expect(complaints).toEqual(
      ['illegal base64', 'unknown field "dta"', 'type (', 'spec.replicas', 'spec.unknown', 'expected string'].map(
        (part) => expect.stringContaining(part),
      ),
    );
    for (const op of ['copy', 'move', 'test']) {
      expect(
        await patching('secret', `[{op: ${op}, from: /data/one, path: /metadata/annotations/x, value: x}]`),
      ).toContain(`may not use "${op}"`);
    }
  });
});
