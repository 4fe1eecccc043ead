import { MAX_MESSAGE_BYTES, UsageError, textFlag } from '@bowline/kit';
import { readStdin } from '../terminal/stdin.ts';
import type { Command } from './command.ts';
import { parseJsonArguments } from './parse.ts';
import { callAndPrint } from './call-and-print.ts';

export const command: Command = {
  arity: [1, 2],
  async run(invocation) {
    const [tool = '', json = ''] = invocation.args;
    const limit = textFlag(invocation.flags, 'max-bytes') ?? '0';
    if (!/^\d+$/.test(limit)) throw new UsageError(`--max-bytes takes a number, not "${limit}".`);
    const text = json === '-' ? await readStdin(MAX_MESSAGE_BYTES, invocation.signal) : json;
    const args = parseJsonArguments(text);
    return callAndPrint(invocation, tool, args, { maxBytes: Number(limit) });
  },
};
