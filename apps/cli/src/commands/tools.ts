import { table } from '@bowline/kit';
import type { Command } from './command.ts';

const IN_THIS_MODE = { allow: 'runs', ask: 'asks', deny: 'refused' };

export const command: Command = {
  flags: { json: { type: 'boolean' } },
  async run({ app, flags, print }) {
    const agent = await app.agent();
    const tools = (await agent.tools()).filter(({ denied }) => !denied);
    if (flags.json) return print(JSON.stringify(tools, null, 2));
    const rows = tools.map(async ({ name, effect, source, deferred }) => ({
      tool: name,
      effect,
      // The envelope has no policy of its own.
      policy: name === 'x_exec_invoke' ? 'the inner tool’s' : IN_THIS_MODE[(await agent.decide(name)).action],
      source: deferred ? `${source} (deferred)` : source,
    }));
    print(table(await Promise.all(rows), ['tool', 'effect', 'policy', 'source']));
  },
};
