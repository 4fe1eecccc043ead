import { apply, describeCluster, freshNamespace, live } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { configMap, connectWriter, workload } from '../testing/writer.ts';

const EMPTY = { string: '', integer: 0, boolean: false, array: [], object: {} };
const FILLERS = { null: () => null, 'the empty value of its type': (type) => EMPTY[type] };

describeCluster('arguments as models send them', () => {
  let namespace, k8s;
  beforeAll(async () => {
    namespace = await freshNamespace();
    k8s = await connectWriter({ namespace });
    await apply([workload('web', { spec: { replicas: 2, paused: true } }), configMap('notes', { a: '1' })], namespace);
  });

  async function filled(name, args, filler) {
    const { inputSchema } = (await k8s.tools()).find((tool) => tool.name === name);
    const all = Object.entries(inputSchema.properties).map(([key, { type }]) => [key, FILLERS[filler](type)]);
    return { ...Object.fromEntries(all), ...args };
  }

  it.each(Object.keys(FILLERS))('answers the same when every other argument is %s', async (filler) => {
    const calls = [
      ['k8s_get', { kind: 'cm', name: 'notes', view: 'yaml' }],
      ['k8s_plan', { action: 'label', kind: 'cm', name: 'notes', values: { team: 'shop' } }],
      ['k8s_plan', { action: 'scale', kind: 'deploy', name: 'web', replicas: 0 }],
      ['helm_list', {}],
    ];
    for (const [name, args] of calls)
      expect(await k8s.text(name, await filled(name, args, filler))).toBe(await k8s.text(name, args));
  });

  it('takes a patch as an object or as a list of operations', async () => {
    const notes = { action: 'patch', kind: 'cm', name: 'notes' };
    const odd = 'no\u0085\u2028\u007F\u{1F600}\n';
    await k8s.write({ ...notes, patch: { data: { a: null, b: '', odd } } });
    await k8s.write({ ...notes, patch: [{ op: 'add', path: '/data/c', value: '5' }] });
    expect((await live('cm', 'notes', namespace)).data).toEqual({ b: '', c: '5', odd });
  });

  it.each([
    [{ action: 'delete', kind: 'cm', name: '' }, 'needs kind and name'],
    [{ action: 'delete', kind: 'cm', name: null }, 'needs kind and name'],
    [{ action: 'delete', kind: 'cm', name: 'notes', selector: '' }, 'unknown argument "selector"'],
    [{ action: 'delete', kind: 'all', name: 'web' }, 'this call takes one'],
    [{ action: 'delete', kind: 'deployments.apps,cm', name: 'web' }, 'this call takes one'],
    [{ action: 'drain', name: '' }, 'needs kind and name'],
    [{ action: 'scale', kind: 'deploy', name: 'web', replicas: '' }, 'needs replicas'],
    [{ action: 'scale', kind: 'deploy', name: 'web', replicas: false }, 'needs replicas'],
    [{ action: 'restart', kind: 'deploy', name: 'web', replicas: '3' }, 'replicas does nothing'],
  ])('refuses the write %j', async (args, message) => {
    expect(await k8s.error('k8s_plan', args)).toContain(message);
  });

  it('does not pass tail 0 off as a whole log', async () => {
    expect(await k8s.error('k8s_get', { kind: 'deploy', name: 'web', view: 'logs', tail: 0 })).toContain('tail 0');
  });
});
