import { ConfigError, didYouMean, matchesGlob } from '@bowline/kit';
import type { CatalogueEntry } from '../catalogue/catalogue.ts';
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

/** Whether the text is a well-formed rule, such as `k8s_*` or `bash(git status)`. */
export function isRule(text: string): boolean {
  const hasEmptyBrackets = /\(\s*\)\s*$/.test(text);
  return RULE.test(text.trim()) && !hasEmptyBrackets;
}

/** Reads a rule, or throws a `ConfigError`. `TOOL(*)` means the same as `TOOL`. */
export function parseRule(text: string): Rule {
  const [, tool, command] = RULE.exec(text.trim()) ?? [];
  if (tool === undefined || !isRule(text)) throw new ConfigError(`The rule "${text}" must be ${RULE_FORMS}.`);
  return { text, tool: tool.toLowerCase(), command: command?.trim() === '*' ? undefined : command };
}

/**
 * Whether a lower-case pattern matches the tool's name, or the name that it had before it was adapted for providers.
 */
export const namesTool = (pattern: string, { name, tool }: CatalogueEntry): boolean =>
  matchesGlob(pattern, name.toLowerCase()) || matchesGlob(pattern, tool.name.toLowerCase());

const takesCommand = ({ schema }: CatalogueEntry): boolean =>
  isJsonObject(schema.properties) && 'command' in schema.properties;

/** The tools whose calls a rule can match. */
export function toolsMatching(rule: Rule, entries: CatalogueEntry[]): CatalogueEntry[] {
  return entries.filter((entry) => namesTool(rule.tool, entry) && (rule.command === undefined || takesCommand(entry)));
}

/** Why a rule can match none of these tools, if it cannot. */
export function whyUnmatched(rule: Rule, list: string, entries: CatalogueEntry[]): string | undefined {
  const named = entries.filter((entry) => namesTool(rule.tool, entry));
  const start = `The ${list} rule "${rule.text}" matches no tool`;
  if (named.length === 0) {
    const names = entries.map(({ name }) => name);
    return `${start} that is switched on.${didYouMean(rule.tool, names)}`;
  }
  if (toolsMatching(rule, named).length === 0) return `${start} that takes a "command".`;
  return undefined;
}
