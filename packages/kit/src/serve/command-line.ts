import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Environment } from '../environment.ts';
import { messageOf, UsageError } from '../errors.ts';
import { expandHome } from '../files/places.ts';
import { CONFIG_FLAG, flagRows, parserOptions, takesPath, textFlag, TRANSPORT_FLAGS } from '../flags.ts';
import type { FlagTable } from '../flags.ts';
import { columns, indent } from '../text/columns.ts';
import type { ServerDefinition } from './definition.ts';
import { transportSettings, type TransportSettings } from './transport.ts';

const flagsOf = ({ flags }: ServerDefinition): FlagTable => ({
  config: CONFIG_FLAG,
  ...flags,
  ...TRANSPORT_FLAGS,
  help: { short: 'h', help: 'Show this.' },
  version: { short: 'v', help: 'Show the version.' },
});

export interface CommandLine {
  command: string | undefined;
  args: string[];
  configPath: string | undefined;
  overrides: Record<string, unknown>;
  transport: TransportSettings;
}

/** Reads a server's command line: the flags that all servers have, and those of its definition. */
export function parseCommandLine(definition: ServerDefinition, argv: string[], env: Environment): CommandLine {
  let parsed;
  try {
    parsed = parseArgs({ args: argv, allowPositionals: true, options: parserOptions(flagsOf(definition)) });
  } catch (error) {
    throw new UsageError(`${messageOf(error).split('. ')[0]}. See ${definition.name} --help.`);
  }
  const { values, positionals } = parsed;
  const overrides: Record<string, unknown> = {};
  for (const [name, flag] of Object.entries(definition.flags ?? {})) {
    const value = values[name];
    if (value === undefined) continue;
    const isPath = typeof value === 'string' && takesPath(flag);
    overrides[name.replaceAll('-', '_')] = isPath ? resolve(expandHome(value, env)) : value;
  }
  let command = positionals[0];
  if (values.version) command = 'version';
  if (values.help) command = 'help';
  return {
    command,
    args: positionals.slice(1),
    configPath: textFlag(values, 'config'),
    overrides,
    transport: transportSettings(values),
  };
}

/** What a server prints for `--help`. */
export function helpText(definition: ServerDefinition): string {
  const { name, summary, commands = {} } = definition;
  const list = (rows: readonly (readonly string[])[]): string => indent(columns(rows).join('\n'));
  const usages = list([
    [`${name} [OPTIONS]`, 'Serve MCP.'],
    [`${name} doctor`, 'Check the config, and what it leads to.'],
    ...Object.entries(commands).map(([word, { usage, help }]) => [`${name} ${word} ${usage}`, help]),
  ]);
  const options = list(flagRows(flagsOf(definition)));
  return `${summary}\n\nUsage:\n${usages}\n\nOptions:\n${options}`;
}
