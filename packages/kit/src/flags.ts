// A command-line flag is described once. Its parsing, its help and its completion all come from that.
import type { ParseArgsConfig } from 'node:util';

export interface Flag {
  /** What the help calls its value, such as NAME. FILE, DIR and PATH mean a path. A flag without one is a switch. */
  value?: string;
  help: string;
  short?: string;
  /** Whether it may be repeated. */
  multiple?: boolean;
  /** The values that a shell offers for it. */
  choices?: readonly string[];
}

/** By name, without the dashes. */
export type FlagTable = Readonly<Record<string, Flag>>;
export type FlagValues = Record<string, string | boolean | (string | boolean)[] | undefined>;

/** Whether the flag's value is a path. */
export const takesPath = ({ value = '' }: Flag): boolean => ['FILE', 'DIR', 'PATH'].includes(value);

/** The value of a flag that takes one, if it was given. */
export function textFlag(values: FlagValues, name: string): string | undefined {
  const value = values[name];
  return typeof value === 'string' ? value : undefined;
}

/** The flags as `parseArgs` takes them. */
export function parserOptions(flags: FlagTable): NonNullable<ParseArgsConfig['options']> {
  const options = Object.entries(flags).map(([name, { value, short, multiple = false }]) => {
    const type = value ? 'string' : 'boolean';
    return [name, { type, multiple, ...(short && { short }) }] as const;
  });
  return Object.fromEntries(options);
}

/** A row of help for each flag: how it is spelt, and what it does. */
export function flagRows(flags: FlagTable): string[][] {
  return Object.entries(flags).map(([name, { value, short, help }]) => {
    const spelling = [short && `-${short},`, `--${name}`, value].filter(Boolean).join(' ');
    return [spelling, help];
  });
}

/** Of every program that reads the config. */
export const CONFIG_FLAG: Flag = {
  value: 'FILE',
  help: 'Default: $BOWLINE_CONFIG, else ~/.config/bowline/config.json.',
};

/** Of every program that serves MCP. */
export const TRANSPORT_FLAGS = {
  http: {
    value: '[HOST:]PORT',
    help: 'Serve /mcp, /sse and /healthz instead of stdio. BOWLINE_HTTP_TOKEN sets the token.',
  },
  stateless: { help: 'With --http: keep nothing between requests, and offer only reads.' },
  'allowed-host': {
    value: 'NAME',
    multiple: true,
    help: 'With --http: accept this name or glob in Host and Origin. May be repeated.',
  },
  confirm: {
    value: 'ask|host',
    choices: ['ask', 'host'],
    help: 'Who asks before a change: this server, by elicitation (default), or the host.',
  },
} satisfies FlagTable;
