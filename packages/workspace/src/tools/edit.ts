import { plural } from '@bowline/kit';
import { contentOf, replaceText, stayHidden } from '@bowline/kit/edits';
import { z } from 'zod';
import { applyChange, previewChange } from '../change/apply.ts';
import type { ChangeRequest } from '../change/change.ts';
import { MAX_FILE_BYTES, noSuchFile } from '../files/text-file.ts';
import { hiddenSpans } from '../secrets/hidden-spans.ts';
import { defineTool } from '../workspace.ts';
import { path, text } from './arguments.ts';

const requestFor = (args: { path: string; old: string; new: string; all: boolean }): ChangeRequest => ({
  tool: 'edit',
  path: args.path,
  newContent({ real, name, before, maskedAs, hidden }, redactor) {
    if (!before) throw noSuchFile(name);
    const limits = { hidden, maxBytes: MAX_FILE_BYTES };
    const { text: after, replacements } = replaceText(contentOf(before), args.old, args.new, args.all, limits);
    // The new file has no hard links, so it will be masked only by its own name.
    const laterName = before.stats.nlink > 1 ? real : maskedAs;
    return {
      after,
      revealsSecrets: hidden.length > 0 && !stayHidden(hidden, hiddenSpans(after, laterName, redactor), replacements),
      replacements,
      written: [args.old, args.new],
      summary: `Edited ${name}: ${plural(replacements.length, 'replacement')}.`,
    };
  },
});

export const edit = defineTool({
  name: 'edit',
  effect: 'edit',
  description: 'Use to change part of a file in the workspace, after reading it. For a new file use write.',
  input: {
    path,
    old: z.string().min(1).describe('The exact text to replace, without line numbers. It must occur once.'),
    new: text,
    all: z.boolean().default(false).describe('Replace every occurrence.'),
  },
  preview: (args, context) => previewChange(requestFor(args), context),
  run: (args, context) => applyChange(requestFor(args), context),
});
