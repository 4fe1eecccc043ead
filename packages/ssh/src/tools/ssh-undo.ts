import { z } from 'zod';
import { CHANGE_SECONDS } from '../change/send-write.ts';
import { findChange, previewUndo, undo } from '../change/undo.ts';
import { defineTool } from './context.ts';

export const sshUndo = defineTool({
  name: 'ssh_undo',
  effect: 'always-ask',
  stoppable: true,
  description: 'Use to take back a change that ssh_edit or ssh_write made. The user approves the diff.',
  input: { change: z.string().max(100).optional().describe('The ID that the change gave. Default: the latest.') },
  undo: { change: 'change' },
  deadlineSeconds: () => CHANGE_SECONDS,
  async findChange({ change }, context) {
    const found = await findChange(change, context);
    return found && { id: found.id, time: found.time };
  },
  preview: ({ change }, context) => previewUndo(change, context),
  run: ({ change }, context) => undo(change, context),
});
