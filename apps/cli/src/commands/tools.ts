import { table } from '@bowline/kit';
import type { Command } from './command.ts';

const IN_THIS_MODE = { allow: 'runs', ask: 'asks', deny: 'refused' };

export const command: Command = {
  async run({ app, flags, print }) {
    const agent = await app.agent();
    const tools = (await agent.tools()).filter(({ denied }) => !denied);
    if (flags.json) return print(JSON.stringify(tools, null, 2));
    const rows = [];
    for (const { name, effect, source, deferred, isEnvelope } of tools) {
      const { action } = await agent.decide(name);
      rows.push({
        tool: name,
        effect,
        policy: isEnvelope ? 'the inner tool’s' : IN_THIS_MODE[action],
        source: deferred ? `${source} (deferred)` : source,
      });
    }
    print(table(rows, ['tool', 'effect', 'policy', 'source']));
  },
};
