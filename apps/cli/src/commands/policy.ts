import type { Command } from './command.ts';
import { parseJsonArguments } from './parse.ts';

export const command: Command = {
  arity: [1, 2],
  async run({ app, args: [tool = '', json], flags, print }) {
    const args = json === undefined ? undefined : parseJsonArguments(json);
    const agent = await app.agent();
    const { action: decision, effect, rule, reason } = await agent.decide(tool, args);
    const fields = { decision, effect, rule, reason };
    const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}`);
    print(flags.json ? JSON.stringify(fields) : lines.join('\n'));
  },
};
