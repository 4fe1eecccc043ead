import type { Command } from '../commands/command.ts';
import { CHAT } from '../commands/index.ts';
import { descriptionOf } from './descriptions.ts';
import { commandHelp, generalHelp } from './help-text.ts';

export const command: Command = {
  arity: [0, 1],
  async run({ args: [name], print }) {
    if (name === undefined) print(generalHelp());
    else if (name === 'chat') print(commandHelp('', CHAT));
    else print(commandHelp(name, descriptionOf(name)));
  },
};
