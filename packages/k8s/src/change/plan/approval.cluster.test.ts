import { apply, describeCluster, freshNamespace, kubectl, live } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { connectK8s } from '../../testing/connect.ts';
import { startRelay } from '../../testing/relay.ts';
import { configMap, connectWriter, manifestOf, planIdOf, workload } from '../../testing/writer.ts';

describeCluster('a write runs only as it was approved', () => {
  let namespace, k8s;
  const dataOf = async (name) => (await live('cm', name, namespace))?.data;
  const edit = (name, data) => kubectl(['patch', '-n', namespace, 'cm', name, '-p', JSON.stringify({ data })]);
  const replace = (name) =>
    kubectl(['replace', '--force', '-n', namespace, '-f', '-'], manifestOf(configMap(name, { a: 'old' })));
  const WAYS = {
    merge: (name) => ({ action: 'patch', kind: 'cm', name, patch: 'data: {a: new}', patch_type: 'merge' }),
    strategic: (name) => ({ action: 'patch', kind: 'cm', name, patch: 'data: {a: new}' }),
    json: (name) => ({ action: 'patch', kind: 'cm', name, patch: '[{op: add, path: /data/a, value: new}]' }),
    apply: (name) => ({ action: 'apply', manifest: manifestOf(configMap(name, { a: 'new' })), force: true }),
    delete: (name) => ({ action: 'delete', kind: 'cm', name }),
  };
  /** Something happens in the last moment: after the check, before the write arrives. */
  async function racing(interference, args) {
    let happened;
    const kubeconfig = await startRelay({ before: ({ isWrite }) => isWrite && (happened ??= interference()) });
    const relayed = await connectWriter({ kubeconfig, namespace });
    const answer = await relayed.call('k8s_apply', { ...args, plan: planIdOf(await relayed.plan(args)) });
    return { ...answer, changes: await relayed.text('k8s_get', { kind: 'changes' }) };
  }
  beforeAll(async () => {
    namespace = await freshNamespace();
    k8s = await connectWriter({ namespace });
  });

  it('asks with the plan, and writes on a yes alone', async () => {
    await apply(configMap('asked', { a: 'old' }), namespace);
    const questions = [];
    const client = await connectK8s(
      { namespace, allow_writes: true },
      { approve: (message) => questions.push(message) > 1 },
    );
    const plan = await client.text('k8s_plan', WAYS.merge('asked'));
    const args = { ...WAYS.merge('asked'), plan: planIdOf(plan) };
    expect(await client.call('k8s_apply', args)).toMatchObject({ isError: true, failure: 'refused' });
    expect(await dataOf('asked')).toEqual({ a: 'old' });
    await client.text('k8s_apply', args);
    const [context] = plan.split('\n');
    const question = `${context}\nPatch ConfigMap ${namespace}/asked in lab\n\n- data.a: old\n+ data.a: new\n\nThis can be undone.`;
    expect(questions).toEqual([question, question]);
    expect(await dataOf('asked')).toEqual({ a: 'new' });
  });

  it('takes no ID for a yes, and under --confirm host needs one', async () => {
    await apply(configMap('unasked', { a: 'old' }), namespace);
    const mute = await connectK8s({ namespace, allow_writes: true });
    const args = WAYS.merge('unasked');
    expect(await mute.error('k8s_apply', { ...args, plan: planIdOf(await mute.text('k8s_plan', args)) })).toContain(
      '--confirm host',
    );
    expect(await k8s.error('k8s_apply', args)).toContain('Call k8s_plan');
    const another = planIdOf(await k8s.plan({ ...args, patch: 'data: {a: other}' }));
    expect(await k8s.error('k8s_apply', { ...args, plan: another })).toContain('Nothing was written');
    expect(await dataOf('unasked')).toEqual({ a: 'old' });
  });

  it('stops at a change between question and answer, and gives the new diff', async () => {
    await apply(configMap('between', { a: 'old' }), namespace);
    const client = await connectK8s(
      { namespace, allow_writes: true },
      { approve: () => edit('between', { a: 'theirs' }).then(() => true) },
    );
    expect(await client.error('k8s_apply', WAYS.merge('between'))).toMatch(
      /Nothing was written.*- data.a: theirs\n\+ data.a: new.*\nplan: \w+$/s,
    );
    expect(await dataOf('between')).toEqual({ a: 'theirs' });
  });

  it('gives another ID for a replaced object, and the same for another field or a later time', async () => {
    await apply([configMap('id', { a: 'old' }), workload('id')], namespace);
    const idOf = async (args) => planIdOf(await k8s.plan(args));
    const restart = { action: 'restart', kind: 'deploy', name: 'id' };
    const [first, firstRestart] = [await idOf(WAYS.merge('id')), await idOf(restart)];
    await edit('id', { b: 'other' });
    expect([await idOf(WAYS.merge('id')), await idOf(restart)]).toEqual([first, firstRestart]);
    expect(planIdOf(await (await connectWriter({ namespace }, k8s.state)).plan(WAYS.merge('id')))).toBe(first);
    expect(planIdOf(await (await connectWriter({ namespace })).plan(WAYS.merge('id')))).not.toBe(first);
    await replace('id');
    expect(await idOf(WAYS.merge('id'))).not.toBe(first);
  });

  it.each(Object.keys(WAYS))('%s leaves no gap between the check and the write', async (way) => {
    const [edited, replaced] = [`${way}-edited`, `${way}-replaced`];
    await apply(
      [edited, replaced].map((name) => configMap(name, { a: 'old' })),
      namespace,
    );
    const answers = await Promise.all([
      racing(() => edit(edited, { a: 'theirs' }), WAYS[way](edited)),
      racing(() => replace(replaced), WAYS[way](replaced)),
    ]);
    for (const { text, changes } of answers) {
      expect(text).toMatch(/^Nothing was written.*\nplan: \w+$/s);
      expect(changes).toMatch(/^0 changes/);
    }
    expect([await dataOf(edited), await dataOf(replaced)]).toEqual([{ a: 'theirs' }, { a: 'old' }]);
  });

  it('neither overwrites an object made in that moment, nor revives one deleted in it', async () => {
    await apply(configMap('gone', { a: 'old' }), namespace);
    const made = await racing(() => apply(configMap('made', { a: 'theirs' }), namespace), WAYS.apply('made'));
    const gone = await racing(() => kubectl(['delete', '-n', namespace, 'cm/gone']), WAYS.apply('gone'));
    expect([made.isError, gone.isError]).toEqual([true, true]);
    expect([await dataOf('made'), await dataOf('gone')]).toEqual([{ a: 'theirs' }, undefined]);
  });

  it('goes through when only another field moves in that moment', async () => {
    await apply(configMap('other', { a: 'old' }), namespace);
    expect(await racing(() => edit('other', { b: 'theirs' }), WAYS.json('other'))).toMatchObject({ isError: false });
    expect(await dataOf('other')).toEqual({ a: 'new', b: 'theirs' });
  });
});
