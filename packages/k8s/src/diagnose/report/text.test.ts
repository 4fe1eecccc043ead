import { expect, it } from 'vitest';
import { formatText } from './text.ts';

const FIX = { summary: 'Scale it back up', arguments: { action: 'scale' } };

it.each([
  { fixes: [FIX], canApply: true, isSaid: true },
  { fixes: [FIX], canApply: false, isSaid: false },
  { fixes: [], canApply: true, isSaid: false },
])('says how to make a fix only if there is one that can be made: %j', ({ fixes, canApply, isSaid }) => {
  const object = { kind: 'Deployment', name: 'redis' };
  const finding = { severity: 'error', object, cause: 'it is scaled to 0', affected: [], evidence: [], fixes };
  const report = { where: 'in shop', findings: [finding], leads: [], starting: [], not_checked: [], coverage: 'All.' };
  const text = formatText(report, 'shop', { maxBytes: 8000, canApply });
  expect(text.endsWith('To fix it, call k8s_apply with the arguments of the fix.')).toBe(isSaid);
});
