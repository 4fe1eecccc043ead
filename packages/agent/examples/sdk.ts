import { createAgent, tool } from '@bowline/agent';
import { z } from 'zod';

const page = tool({
  name: 'page_team',
  description: 'Use when a team must be woken up for an incident.',
  input: { team: z.string() },
  run: ({ team }) => `Paged ${team}.`,
});

const agent = await createAgent({ tools: [page], approve: (question) => question.arguments.team === 'storage' });
for await (const event of agent.run('The disks are full. Page the storage team.')) {
  if (event.type === 'text') process.stdout.write(event.text);
  if (event.type === 'result') console.log(`${event.tool}: ${event.text}`);
  if (event.type === 'done') console.log();
}
await agent.close();
