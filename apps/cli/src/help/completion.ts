import { UsageError } from '@bowline/kit';
import { contextNames } from '../config/contexts.ts';
import { loadConfig } from '../config/load.ts';
import type { Command } from '../commands/command.ts';
import { SCRIPTS } from './completion-scripts.ts';
import { suggest } from './suggest.ts';

const findContexts = async (path: string | undefined): Promise<string[]> =>
  contextNames(await loadConfig(path, process.env));

export const command: Command = {
  arity: [0, Infinity],
  async run({ args, flags, print }) {
    if (flags.suggest) {
      for (const { word, help = '' } of await suggest(args, findContexts)) print(`${word}\t${help}`);
      return;
    }
    const script = SCRIPTS.get(args.join(' '));
    if (!script)
      throw new UsageError(`Name one shell: ${[...SCRIPTS.keys()].join(', ')}. See bowline completion --help.`);
    print(script);
  },
};
