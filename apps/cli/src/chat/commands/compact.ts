// `/compact`: the model's summary takes the place of the conversation.
import type { Command } from '../../commands/command.ts';
import { remark } from '../../terminal/sentences.ts';
import { spinner } from '../../terminal/spinner.ts';

const count = (tokens: number): string => tokens.toLocaleString('en');

export const command: Command = {
  arity: [0, 1],
  async run({ app, args: [keep], signal, print }) {
    const agent = await app.agent();
    spinner.show('Summarising');
    try {
      const { isSmaller, tokensBefore, tokensAfter } = await agent.compact(keep, { signal });
      const before = `about ${count(tokensBefore)} tokens`;
      if (isSmaller) print(`Compacted from ${before} to about ${count(tokensAfter)}. The record keeps all of it.`);
      else print(`The summary was no shorter, so the conversation stays as it is, at ${before}.`);
    } catch (error) {
      if (!signal.aborted) throw error;
      remark('Stopped. The conversation is as it was.');
    } finally {
      spinner.stop();
    }
  },
};
