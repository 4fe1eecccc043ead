import type { FlagTable, FlagValues } from '@bowline/kit';
import type { App } from '../app.ts';
import type { Print } from '../terminal/output.ts';

/** What a command gets when it runs. */
export interface Invocation {
  app: App;
  args: string[];
  flags: FlagValues;
  /** Fires on Ctrl-C. */
  signal: AbortSignal;
  /** Writes lines to stdout with control characters made visible. In the chat, the model is told of them too. */
  print: Print;
}

export interface Command {
  /** The fewest and the most arguments. None by default. */
  arity?: readonly [fewest: number, most: number];
  /** Gives the exit status, or nothing for 0. Throws a `UsageError`, `ConfigError` or `RefusedError` where one fits. */
  run(invocation: Invocation): Promise<number | void>;
}

/** What the help and the shell's completion know of a command. */
export interface Description {
  /** Its arguments, without the flags. */
  usage: string;
  help: string;
  /** What a shell offers for its first argument. */
  choices?: readonly string[];
  /** Its own flags, which it also has in the chat. */
  flags?: FlagTable;
  /** The flags that set up the whole run, and so are only for the command line. */
  runFlags?: FlagTable;
  /** Whole command lines, for its help. */
  examples?: readonly string[];
}

/** A command in a list. Only the one that runs is loaded. */
export interface Listing extends Description {
  /** Whether the chat has it as `/NAME`. */
  inChat?: boolean;
  load(): Promise<{ command: Command }>;
}
