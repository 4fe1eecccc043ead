import { byteLength, formatBytes } from '@bowline/kit';
import { contentOf } from '@bowline/kit/edits';
import { applyChange, needsApproval, previewChange } from '../change/apply.ts';
import type { ChangeRequest } from '../change/change.ts';
import { defineTool } from '../workspace.ts';
import { path, text } from './arguments.ts';

const requestFor = (args: { path: string; content: string }): ChangeRequest => ({
  tool: 'write',
  path: args.path,
  newContent({ name, before }) {
    const summary = `${before ? 'Replaced' : 'Created'} ${name} (${formatBytes(byteLength(args.content))}).`;
    const replacements = [{ start: 0, end: contentOf(before).length, text: args.content }];
    return { after: args.content, replacements, written: [args.content], summary };
  },
});

export const write = defineTool({
  name: 'write',
  effect: 'edit',
  description:
    'Use to create a text file in the workspace, with its folders, or to replace all of one. To change part of a file use edit.',
  input: { path, content: text },
  needsApproval: (args, context) => needsApproval(requestFor(args), context),
  preview: (args, context) => previewChange(requestFor(args), context),
  run: (args, context) => applyChange(requestFor(args), context),
});
