import { plural } from '@bowline/kit';
import { z } from 'zod';
import type { Boundary } from '../boundary/boundary.ts';
import { applyChange, type Change, previewChange } from '../files/change.ts';
import { replaceText } from '../files/replace.ts';
import { BOM, requireText } from '../files/text-file.ts';
import { defineTool } from '../workspace.ts';
import { path } from './arguments.ts';

const plan =
  (args: { path: string; old: string; new: string; all: boolean }) =>
  async (boundary: Boundary): Promise<Change> => {
    const real = boundary.writable(args.path);
    const name = boundary.nameOf(real);
    const before = await requireText(real, name);
    const { text, count } = replaceText(before.text, args.old, args.new, args.all);
    return {
      real,
      name,
      before,
      after: (before.bom ? BOM : '') + text,
      summary: `Edited ${name}: ${plural(count, 'replacement')}.`,
    };
  };

export const edit = defineTool({
  name: 'edit',
  effect: 'edit',
  description: 'Use to change part of a file in the workspace, after reading it. For a new file use write.',
  input: {
    path,
    old: z.string().min(1).describe('The exact text to replace, without line numbers. It must occur once.'),
    new: z.string(),
    all: z.boolean().default(false).describe('Replace every occurrence.'),
  },
  preview: (args, context) => previewChange(plan(args), context),
  run: (args, context) => applyChange('edit', plan(args), context),
});
