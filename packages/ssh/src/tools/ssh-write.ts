import type { z } from 'zod';
import { applyChange, previewChange } from '../change/apply.ts';
import type { ChangeRequest } from '../change/plan.ts';
import { CHANGE_SECONDS } from '../change/send-write.ts';
import { host, path, sudo, text } from './change-arguments.ts';
import { defineTool } from './context.ts';
import { readsUnasked } from './reads.ts';

const input = { host, path, content: text, sudo };

function requestFor({ content, ...target }: z.output<z.ZodObject<typeof input>>): ChangeRequest {
  return {
    ...target,
    written: [content],
    newContent: (old = '') => ({ text: content, replacements: [{ start: 0, end: old.length, text: content }] }),
  };
}

export const sshWrite = defineTool({
  name: 'ssh_write',
  effect: 'always-ask',
  stoppable: true,
  description:
    'Use to create a text file on a remote machine, or to replace all of one. The user approves the diff, and can undo it.',
  input,
  deadlineSeconds: () => CHANGE_SECONDS,
  preview: (args, context) => previewChange(requestFor(args), readsUnasked(context.config, args.host), context),
  run: (args, context) => applyChange(requestFor(args), context),
});
