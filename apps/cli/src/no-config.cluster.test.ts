// A user who has a kubeconfig, and has set nothing else up.
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { apply, busybox, describeNode, eventually, freshNamespace, kubectl } from '@bowline/lab/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { User } from './testing/user.ts';

const model = await startScriptedModel();
afterAll(model.stop);
const lastRequest = () => JSON.parse(model.requests.at(-1).body);

let namespace;
const keyOfWeb = () => kubectl(['get', 'deploy', 'web', '-n', namespace, '-o', 'jsonpath={..configMapKeyRef.key}']);

async function deployWithWrongKey() {
  namespace = await freshNamespace('no-config');
  const env = [{ name: 'REGION', valueFrom: { configMapKeyRef: { name: 'settings', key: 'REGION' } } }];
  const labels = { app: 'web' };
  const template = { metadata: { labels }, spec: busybox('exec httpd -f -p 8080', { env }) };
  const spec = { selector: { matchLabels: labels }, template };
  await apply(
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { region: 'eu' } },
    namespace,
  );
  await apply({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec }, namespace);
  await eventually(async () => expect(await kubectl(['get', 'pods', '-n', namespace])).toContain('ConfigError'));
}

/** KUBECONFIG has two contexts for the lab's cluster. */
async function newUser(config, home = namespace) {
  const user = new User(config, { KUBECONFIG: 'kubeconfig' });
  const own = JSON.parse(await kubectl(['config', 'view', '--minify', '--flatten', '-o', 'json']));
  const contexts = ['staging', 'prod'].map((name) => ({
    name,
    context: { ...own.contexts[0].context, namespace: home },
  }));
  user.write('kubeconfig', JSON.stringify({ ...own, contexts, 'current-context': 'staging' }));
  return user;
}

describeNode('with nothing switched on', () => {
  beforeAll(deployWithWrongKey);

  it('triage reads through the current context, says which, and offers nothing', async () => {
    const terminal = (await newUser()).terminal(['triage']);
    expect(await terminal.until('--allow-writes')).toMatch(/context\s+staging[^]*REGION/);
    expect([await terminal.status, await keyOfWeb()]).toEqual([1, 'REGION']);
  });

  it('a deny rule still stops triage', async () => {
    const user = await newUser({ permissions: { deny: ['k8s_*'] } });
    expect(await user.run(['triage'])).toMatchObject({ status: 3, out: '' });
  });

  it('a model gets nothing of the cluster, even after /triage', async () => {
    const user = await newUser({ model: model.settings() });
    model.script({ text: 'I cannot see it.' });
    expect((await user.run([], '/triage\nWhat is wrong?\n')).out).toContain('REGION');
    expect(JSON.stringify(lastRequest())).not.toMatch(/REGION|"k8s_/);
  });

  it('--context gives a model reads of that context alone', async () => {
    const user = await newUser({ model: model.settings(), k8s: { allow_writes: true } });
    const calls = [
      ['k8s_get', { kind: 'deploy' }],
      ['k8s_get', { kind: 'deploy', context: 'staging' }],
    ];
    model.script({ calls }, { text: 'Done.' });
    const { out } = await user.run(['--context', 'prod', '-p', 'Look.', '--json']);
    const [own, other] = JSON.parse(out).calls;
    expect(own.result).toMatch(/context prod[^]*web/);
    expect(other.failure).toBe('refused');
    expect(lastRequest().tools.map((tool) => tool.function.name)).not.toContain('k8s_apply');
  });

  it('a mistyped context fails before the chat opens', async () => {
    const { status, err } = await (await newUser()).run(['--context', 'stagin']);
    expect([status, err]).toEqual([2, 'bowline: There is no context "stagin". Did you mean "staging"?\n']);
  });

  it('a mistyped context fails a call too', async () => {
    const { status, err } = await (await newUser()).run(['--context', 'stagin', 'call', 'k8s_get', 'kind=pods']);
    expect([status, err]).toEqual([2, expect.stringContaining('Did you mean "staging"?')]);
  });

  it('the token of the current context goes to no other', async () => {
    const user = await newUser();
    user.env.BOWLINE_K8S_TOKEN = 'the-token-for-staging';
    const refusal = 'BOWLINE_K8S_TOKEN is for the context "staging"';
    expect((await user.run(['--context', 'prod', 'call', 'k8s_get', 'kind=pods'])).err).toContain(refusal);
    expect((await user.run(['--context', 'staging', 'tools'])).status).toBe(0);
  });

  it('triage takes no empty context for the current one', async () => {
    const { status, err } = await (await newUser()).run(['triage', '--context', '']);
    expect([status, err]).toEqual([2, 'bowline: --context needs a name.\n']);
  });

  it('triage that finds nothing in the context’s namespace says how to look in others', async () => {
    const user = await newUser(undefined, await freshNamespace('no-config-well'));
    expect(await user.run(['triage'])).toMatchObject({ status: 0, err: expect.stringContaining('-A') });
  });

  it('--allow-writes offers the fix, and then its undo', async () => {
    const user = await newUser();
    const triage = user.terminal(['triage', '--context', 'prod', '--allow-writes']);
    await triage.until('[y/N] ');
    triage.type('y\r');
    await triage.until('To take the last change back: bowline ');
    const [undoLine] = (await triage.until('\n')).split(/\r?\n/);
    expect([await triage.status, await keyOfWeb()]).toEqual([0, 'region']);

    expect(await user.run(['undo'])).toMatchObject({ status: 2, err: expect.stringContaining('add --allow-writes') });
    const undo = user.terminal(undoLine.split(' '));
    await undo.until('[y/N] ');
    undo.type('y\r');
    expect([await undo.status, await keyOfWeb()]).toEqual([0, 'REGION']);
  });
});
