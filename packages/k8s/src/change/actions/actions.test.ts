import { expect, it } from 'vitest';
import { writeRequestOf } from './actions.ts';

const WEB = { kind: 'deploy', name: 'web' };

it.each([
  [{ action: 'apply', ...WEB, revision: 2 }, 'rollback'],
  [{ action: 'apply', ...WEB, patch: '{}' }, 'patch'],
  [{ action: 'patch', ...WEB, replicas: 3 }, 'scale'],
  [{ action: 'patch', manifest: '{}' }, 'apply'],
])('names the action that %j was meant for', (args, meant) => {
  expect(() => writeRequestOf(args)).toThrow(`These arguments fit the action "${meant}".`);
});

it.each([
  { action: 'apply', ...WEB },
  { action: 'delete', ...WEB, force: true },
  { action: 'apply', ...WEB, replicas: 3, revision: 2 },
])('suggests no action for %j', (args) => {
  expect(() => writeRequestOf(args)).toThrow(/which takes: [a-z, ]+\.$/);
});
