import { expect, it } from 'vitest';
import { formatText } from './text.ts';

const SCALE = { summary: 'Scale it back up', arguments: { action: 'scale' } };
const ROLLBACK = { summary: 'Roll back', arguments: { action: 'rollback' } };

it.each([
  [[SCALE], true, 'To fix it, call k8s_apply with the action "scale" and the other arguments of the fix.'],
  [[SCALE, ROLLBACK], true, 'To make a fix, call k8s_apply with its action and its other arguments.'],
  [[SCALE], false, 'All.'],
  [[], true, 'All.'],
])('says how to make a fix only if there is one that can be made: %j, %j', (fixes, canApply, lastLine) => {
  const object = { kind: 'Deployment', name: 'redis' };
  const finding = { severity: 'error', object, cause: 'it is scaled to 0', affected: [], evidence: [], fixes };
  const report = { where: 'in shop', findings: [finding], leads: [], starting: [], not_checked: [], coverage: 'All.' };
  const text = formatText(report, 'shop', { maxBytes: 8000, canApply });
  expect(text.split('\n').at(-1)).toBe(lastLine);
});
