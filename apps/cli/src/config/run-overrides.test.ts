import { k8sSection } from '@bowline/k8s/config';
import { schemaParts } from '@bowline/kit';
import { expect, it } from 'vitest';
import { withOverrides } from './run-overrides.ts';

function k8sAfter(section, overrides) {
  const k8s = k8sSection.schema(schemaParts('/', {})).parse(section);
  return withOverrides({ settings: { k8s } }, overrides).settings.k8s;
}

const on = { enabled: true };

it.each([
  // The section, the flags, and then: whether it is on, the contexts that may be read, and those that may be changed.
  [{}, {}, false, undefined, false],
  [{}, { k8s: true }, true, undefined, false],
  [{}, { context: 'lab' }, true, ['lab'], false],
  [{}, { context: 'lab', k8s: true }, true, undefined, false],
  [{}, { context: 'lab', allowWrites: true }, true, ['lab'], ['lab']],
  [{}, { allowWrites: true }, true, undefined, true],
  [{ allow_writes: true }, { k8s: true }, true, undefined, false],
  [{ scope: { contexts: ['l*'] } }, { context: 'lab' }, true, ['lab'], false],
  [{ scope: { contexts: ['l*'] } }, { k8s: true }, true, ['l*'], false],
  [on, { context: 'lab' }, true, undefined, false],
  [{ ...on, allow_writes: ['staging'] }, { context: 'lab' }, true, undefined, ['staging']],
  [{ ...on, allow_writes: ['staging'] }, { context: 'lab', allowWrites: true }, true, undefined, ['staging', 'lab']],
  [{ ...on, allow_writes: true }, { context: 'lab', allowWrites: true }, true, undefined, true],
])('%j with %j', (section, overrides, ...expected) => {
  const { enabled, scope, allow_writes, context } = k8sAfter(section, overrides);
  expect([enabled, scope.contexts, allow_writes]).toEqual(expected);
  expect(context).toBe(overrides.context);
});

it.each([
  [{}, { context: '' }, 'needs a name'],
  [{}, { context: 'prod*' }, 'not a glob'],
  [{}, { namespace: 'shop' }, 'needs --k8s or --context'],
  [{ scope: { contexts: ['staging'] } }, { context: 'prod' }, 'outside k8s.scope.contexts'],
  [{ url: 'https://k8s.example.com/mcp' }, { context: 'prod' }, '--context cannot change the running server'],
  [{ url: 'https://k8s.example.com/mcp' }, { allowWrites: true }, '--allow-writes cannot change the running server'],
])('%j with %j is refused', (section, overrides, message) => {
  expect(() => k8sAfter(section, overrides)).toThrow(message);
});
