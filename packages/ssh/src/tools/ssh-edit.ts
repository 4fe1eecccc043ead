import { UsageError } from '@bowline/kit';
import { replaceText } from '@bowline/kit/edits';
import { z } from 'zod';
import { applyChange, previewChange } from '../change/apply.ts';
import { MAX_FILE_BYTES } from '../change/look-script.ts';
import type { ChangeRequest } from '../change/plan.ts';
import { CHANGE_SECONDS } from '../change/send-write.ts';
import { host, path, sudo, text } from './change-arguments.ts';
import { defineTool } from './context.ts';
import { readsUnasked } from './reads.ts';

const input = {
  host,
  path,
  old: z.string().min(1).describe('The exact text to replace, without line numbers. It must occur once.'),
  new: text,
  all: z.boolean().default(false).describe('Replace every occurrence.'),
  sudo,
};

function requestFor(args: z.output<z.ZodObject<typeof input>>): ChangeRequest {
  return {
    host: args.host,
    path: args.path,
    sudo: args.sudo,
    written: [args.old, args.new],
    newContent(content, hidden) {
      if (content === undefined)
        throw new UsageError(`There is no file ${args.path} on ${args.host}. ssh_write creates one.`);
      return replaceText(content, args.old, args.new, args.all, { hidden, maxBytes: MAX_FILE_BYTES });
    },
  };
}

export const sshEdit = defineTool({
  name: 'ssh_edit',
  effect: 'always-ask',
  stoppable: true,
  description:
    'Use to change part of a text file on a remote machine, in place of sed. The user approves the diff, and can undo it.',
  input,
  deadlineSeconds: () => CHANGE_SECONDS,
  preview: (args, context) => previewChange(requestFor(args), readsUnasked(context.config, args.host), context),
  run: (args, context) => applyChange(requestFor(args), context),
});
