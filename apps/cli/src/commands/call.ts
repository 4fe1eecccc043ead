import { MAX_MESSAGE_BYTES, UsageError, textFlag } from '@bowline/kit';
import { readStdin } from '../terminal/stdin.ts';
import type { Command } from './command.ts';
import { callAndPrint } from './call-and-print.ts';
import { callArguments, parseJsonArguments } from './call-arguments.ts';

export const command: Command = {
  arity: [1, Infinity],
  async run(invocation) {
    const [tool = '', ...words] = invocation.args;
    const limit = textFlag(invocation.flags, 'max-bytes') ?? '0';
    if (!/^\d+$/.test(limit)) throw new UsageError(`--max-bytes takes a number, not "${limit}".`);
    const isOnStdin = words.length === 1 && words[0] === '-';
    const args = isOnStdin
      ? parseJsonArguments(await readStdin(MAX_MESSAGE_BYTES, invocation.signal))
      : await callArguments(await invocation.app.agent(), tool, words);
    return callAndPrint(invocation, tool, args, { maxBytes: Number(limit) });
  },
};
