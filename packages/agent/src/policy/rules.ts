import { ConfigError, didYouMean, matchesGlob } from '@bowline/kit';
import type { Entry } from '../catalogue/catalogue.ts';
import { isJsonObject } from '../sources/source.ts';

const RULE = /^([^\s()]+)\s*(?:\((.*)\))?$/s;

const RULE_FORMS = 'a tool’s name, with * allowed, or TOOL(COMMAND) such as bash(git status)';

export interface Rule {
  /** As written. */
  text: string;
  tool: string;
  /** The words that a command must begin with. */
  command: string | undefined;
}

export const isRule = (text: string): boolean => RULE.test(text.trim()) && !/\(\s*\)\s*$/.test(text);

export function parseRule(text: string): Rule {
  const [, tool, command] = RULE.exec(text.trim()) ?? [];
  if (tool === undefined || !isRule(text)) throw new ConfigError(`The rule "${text}" must be ${RULE_FORMS}.`);
  return { text, tool: tool.toLowerCase(), command: command?.trim() === '*' ? undefined : command };
}

/** By either name, where the source's own had to be adapted, and in any letter case. */
export const namesTool = (pattern: string, { name, tool }: Entry): boolean =>
  matchesGlob(pattern, name.toLowerCase()) || matchesGlob(pattern, tool.name.toLowerCase());

const takesCommand = ({ schema }: Entry): boolean => isJsonObject(schema.properties) && 'command' in schema.properties;

/** Why a rule can match none of these tools, if it cannot. */
export function idleRule(rule: Rule, list: string, entries: Entry[]): string | undefined {
  const named = entries.filter((entry) => namesTool(rule.tool, entry));
  const start = `The ${list} rule "${rule.text}" matches no tool`;
  if (named.length === 0)
    return `${start} that is switched on.${didYouMean(
      rule.tool,
      entries.map(({ name }) => name),
    )}`;
  if (rule.command !== undefined && !named.some(takesCommand)) return `${start} that takes a "command".`;
  return undefined;
}
