import { findUndo } from '@bowline/agent';
import { textFlag } from '@bowline/kit';
import { callAndPrint } from './call-and-print.ts';
import type { Command } from './command.ts';

export const command: Command = {
  arity: [0, 1],
  async run(invocation) {
    const { app, args, flags, signal } = invocation;
    // An empty word, as from an unset variable, counts as left out.
    const request = { change: args[0] || undefined, context: textFlag(flags, 'context') || undefined };
    const undo = await findUndo(await app.agent(), request, signal);
    return callAndPrint(invocation, undo.tool, undo.args);
  },
};
