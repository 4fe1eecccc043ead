// `/clear`: a new conversation, with the servers left running.
import { existsSync } from 'node:fs';
import { Records } from '@bowline/agent';
import type { Command } from '../../commands/command.ts';
import { remark } from '../../terminal/sentences.ts';

/** Says how to get back to a conversation that was left, if anything of it was recorded. */
export function sayHowToReturn(id: string): void {
  if (existsSync(new Records().pathOf(id))) remark(`To go back: /resume ${id}`);
}

export const command: Command = {
  async run({ app, print }) {
    const agent = await app.agent();
    const left = agent.id;
    await agent.switchConversation();
    print(`This is a new conversation, ${agent.id}. What you allowed "always" is asked again.`);
    sayHowToReturn(left);
  },
};
