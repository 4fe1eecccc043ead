import { expect, it } from 'vitest';
import { withoutBookkeeping } from './object.ts';

it('leaves out a probe time that is unset, and nothing else of a condition', () => {
  const probed = { type: 'Complete', lastProbeTime: '2025-01-31T09:00:00Z', reason: null };
  const status = { phase: 'Running', conditions: [{ type: 'Ready', lastProbeTime: null }, probed, null] };
  expect(withoutBookkeeping({ metadata: { name: 'web', managedFields: [] }, status })).toEqual({
    metadata: { name: 'web' },
    status: { phase: 'Running', conditions: [{ type: 'Ready' }, probed, null] },
  });
});
