import { findChange } from '../change/undo/find.ts';
import { defineTool, optionalText } from './define.ts';
import { actionRequest, writeHandlers } from './write-handlers.ts';
import { writeInput, writeSeconds } from './write-input.ts';

export const k8sApply = defineTool({
  name: 'k8s_apply',
  effect: 'always-ask',
  description:
    'Use to change a cluster, or to undo a change. The user approves the diff, and it is written only if that still holds. Check the outcome with k8s_wait. To only look, use k8s_plan.',
  input: { ...writeInput, plan: optionalText.describe('The ID from k8s_plan with the same arguments') },
  undo: { arguments: { action: 'undo' }, change: 'change', context: 'context' },
  findChange,
  deadlineSeconds: writeSeconds,
  ...writeHandlers(actionRequest),
});
