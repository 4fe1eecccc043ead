import { callArguments } from './call-arguments.ts';
import type { Command } from './command.ts';

export const command: Command = {
  arity: [1, Infinity],
  async run({ app, args: [tool = '', ...words], flags, print }) {
    const agent = await app.agent();
    const args = words.length === 0 ? undefined : await callArguments(agent, tool, words);
    const { action: decision, effect, rule, reason } = await agent.decide(tool, args);
    const fields = { decision, effect, rule, reason };
    const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}`);
    print(flags.json ? JSON.stringify(fields) : lines.join('\n'));
  },
};
