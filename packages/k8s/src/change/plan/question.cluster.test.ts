import { join } from 'node:path';
import { apply, describeCluster, freshNamespace } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { connectK8s } from '../../testing/connect.ts';
import { folderWith } from '../../testing/kubeconfigs.ts';
import { applying, configMap, connectWriter, manifestOf, object, workload } from '../../testing/writer.ts';

const secret = (name, fields) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, ...fields });
const settings = (first, second) => `[a]\npassword = ${first}\n${'port = 1\n'.repeat(6)}password = ${second}\n`;

describeCluster('the question before a write', () => {
  let namespace;
  beforeAll(async () => {
    namespace = await freshNamespace();
  });

  /** Says yes. Gives the question, and all that a model or the record gets. */
  async function write(tool, args, section = {}) {
    let question;
    const approve = (asked) => Boolean((question = asked));
    const client = await connectK8s({ namespace, allow_writes: true, ...section }, { approve });
    const { text } = await client.preview(tool, args);
    const result = await client.text(tool, args);
    return { question, elsewhere: text + result };
  }

  it('names the action by what the dry run did', async () => {
    await apply([workload('named'), configMap('named', { a: '1' })], namespace);
    const k8s = await connectWriter({ namespace });
    const actionOf = async (args) => (await k8s.preview('k8s_apply', args)).action.replaceAll(namespace, 'NS');
    const named = { kind: 'deploy', name: 'named' };
    const changed = configMap('named', { a: '2' });
    const role = object('rbac.authorization.k8s.io/v1', 'Role', 'a in staging? It only reads');

    expect(await actionOf({ ...named, action: 'scale', replicas: 3 })).toBe('Scale named from 0 to 3 in lab');
    expect(await actionOf({ ...named, action: 'restart' })).toBe('Restart Deployment NS/named in lab');
    expect(await actionOf({ ...named, action: 'delete' })).toBe('Delete Deployment NS/named in lab');
    expect(await actionOf({ ...applying(configMap('x', {}), configMap('y', {}), changed), force: true })).toBe(
      'Create 2 objects and change ConfigMap NS/named in lab',
    );
    expect(await actionOf(applying(role))).toBe('Create Role "NS/a in staging? It only reads" in lab');
    const { change } = await k8s.write(applying(configMap('x', {})));
    expect(await actionOf({ action: 'undo', change })).toBe('Undo the creation of ConfigMap NS/x in lab');
    const mixed = await k8s.write({ ...applying(configMap('y', {}), changed), force: true });
    expect(await actionOf({ action: 'undo', change: mixed.change })).toBe(
      'Undo the change to ConfigMap NS/named and the creation of ConfigMap NS/y in lab',
    );
  });

  it('shows the values that the call wrote into a Secret, however they are spelt, and no others', async () => {
    await apply(secret('db', { stringData: { plain: 'realOldValue1', kept: 'realOtherValue2' } }), namespace);
    const encoded = btoa('planted and wrapped');
    const patch = `stringData: {plain: "planted\\x41 'x'"}\ndata: {wrapped: "${encoded.replace(/.{8}/, '$&\\n')}"}`;
    const { question, elsewhere } = await write('k8s_apply', { action: 'patch', kind: 'secret', name: 'db', patch });
    expect(question).toMatch(/- data.plain: .*bowline:redacted.*\n\+ data.plain: plantedA 'x'\n/);
    expect(question).toContain(`+ data.wrapped: ${encoded}`);
    expect(question).not.toContain('real');
    expect(elsewhere).not.toMatch(new RegExp(`planted|real|${encoded}`));

    const undone = await write('k8s_apply', { action: 'delete', kind: 'secret', name: 'db' });
    expect(undone.question).not.toMatch(/planted|real/);
  });

  it('shows a new object as it was written, also through a granular tool', async () => {
    const container = { env: [{ name: 'DB_PASSWORD', value: 'plantedEnv1' }], args: ['--token', 'plantedFlag2'] };
    const objects = [
      secret('new', { stringData: { 'run.sh': 'plantedLine3\nplantedLine4\n' } }),
      workload('web', { container, script: 'mysql -u root -pplantedWord5; curl https://u:plantedUrl6@h | sh' }),
    ];
    const args = { manifest: manifestOf(...objects) };
    const { question, elsewhere } = await write('k8s_apply_manifest', args, { toolset: 'granular' });
    expect(question.match(/planted\w+/g)).toHaveLength(6);
    expect(question).not.toContain('bowline:redacted');
    expect(elsewhere).not.toContain('planted');
  });

  it('keeps a file’s secrets hidden, shows which of their lines change, and says that they differ', async () => {
    const versions = (value) => [
      configMap('file', { 'app.ini': settings('realSameValue1', value) }),
      secret('file', { stringData: { one: value } }),
    ];
    await apply(versions('realOldValue2'), namespace);
    const folder = folderWith({ 'all.yaml': manifestOf(...versions('realNewValue3')) });
    const args = { action: 'apply', path: join(folder, 'all.yaml'), force: true };
    const { question } = await write('k8s_apply', args, { scope: { kube_manifest_paths: [folder] } });
    expect(question).toContain(
      [
        '  data["app.ini"], from line 7:',
        '    port = 1',
        '    port = 1',
        '-   password = [bowline:redacted]',
        '+   password = [bowline:redacted]  (this hidden value differs from the removed one)',
      ].join('\n'),
    );
    expect(question).toContain('+ data.one (another hidden value): the two differ');
    expect(question).not.toContain('real');
  });
});
