import { commandHelp, generalHelp } from './help-text.ts';
import type { Command } from './command.ts';
import { CHAT, listingOf } from './index.ts';

export const command: Command = {
  arity: [0, 1],
  async run({ args: [name], print }) {
    if (name === undefined) print(generalHelp());
    else if (name === 'chat') print(commandHelp('', CHAT));
    else print(commandHelp(name, listingOf(name)));
  },
};
