// Reads selectors and matchers out of PromQL. It is no parser: the server judges whether a query is valid.
import type { Matcher, MatchOperator } from './promql.ts';
import { NAME_LABEL } from './series.ts';

export interface Selector {
  /** Undefined if the selector does not name one metric. */
  name: string | undefined;
  matchers: Matcher[];
}

const TOKEN = /#.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|\[[^\]]*\]|[\w:.]+|[=!]~|!=|\S/g;
/** These are followed by a list of labels. */
const GROUPINGS = new Set(['by', 'without', 'on', 'ignoring', 'group_left', 'group_right']);
const KEYWORDS = new Set([...GROUPINGS, 'and', 'or', 'unless', 'atan2', 'bool', 'offset', 'inf', 'nan']);
const ESCAPES: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

const isOperator = (token: string | undefined): token is MatchOperator => ['=', '!=', '=~', '!~'].includes(token ?? '');

/** The text of a string literal, by Go's rules. Any other token is given back as it is. */
function unquote(token: string): string {
  if (token.startsWith('`')) return token.slice(1, -1);
  if (!/^["']/.test(token)) return token;
  return token.slice(1, -1).replace(/\\(x\w{2}|u\w{4}|U00\w{6}|[0-7]{3}|.)/g, (_, escape: string) => {
    if (escape.length === 1) return ESCAPES[escape] ?? escape;
    const code = /^\d/.test(escape) ? Number.parseInt(escape, 8) : Number.parseInt(escape.slice(1), 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : escape;
  });
}

/** Takes tokens off the front, up to and with `end`, and returns those before it. */
function takeThrough(tokens: string[], end: string): string[] {
  const index = tokens.indexOf(end);
  return index < 0 ? tokens.splice(0) : tokens.splice(0, index + 1).slice(0, -1);
}

/** Reads what stands between a selector's braces. */
function selectorOf(name: string | undefined, tokens: string[]): Selector {
  const selector: Selector = { name, matchers: [] };
  while (tokens.length > 0) {
    const [first = '', operator, value = ''] = takeThrough(tokens, ',');
    const label = unquote(first);
    // From Prometheus 3 on, a name may stand in quotes among the matchers.
    if (!isOperator(operator)) selector.name = label;
    else if (label === NAME_LABEL && operator === '=') selector.name = unquote(value);
    else selector.matchers.push({ label, operator, value: unquote(value) });
  }
  return selector;
}

/** The words, strings, ranges and signs of a query, without its comments. */
export function tokensOf(promql: string): string[] {
  return (promql.match(TOKEN) ?? []).filter((token) => !token.startsWith('#'));
}

/** For a query that compares something to a number, as `a / b > 0.9` does: that something. Otherwise undefined. */
export function comparedIn(promql: string): string | undefined {
  let depth = 0;
  let signAt: number | undefined;
  for (const { 0: token, index } of promql.matchAll(TOKEN)) {
    if (token === '(' || token === '{') depth++;
    if (token === ')' || token === '}') depth--;
    if (depth > 0) continue;
    if (/^(?:and|or|unless|bool)$/i.test(token)) return undefined;
    if (/^(?:[<>=]|!=)$/.test(token)) signAt ??= index;
  }
  if (signAt === undefined || selectorsIn(promql.slice(signAt)).length > 0) return undefined;
  return promql.slice(0, signAt);
}

/** The selectors of a query, in their order. */
export function selectorsIn(promql: string): Selector[] {
  const tokens = tokensOf(promql);
  const selectors: Selector[] = [];
  let name: string | undefined;
  while (tokens.length > 0) {
    const token = tokens.shift() ?? '';
    const next = tokens[0]?.toLowerCase() ?? '';
    const isCall = next === '(' || next === 'by' || next === 'without';
    const isName = /^[A-Za-z_:]/.test(token) && !KEYWORDS.has(token.toLowerCase()) && !isCall;
    if (GROUPINGS.has(token.toLowerCase()) && next === '(') takeThrough(tokens, ')');
    else if (token === '{') selectors.push(selectorOf(name, takeThrough(tokens, '}')));
    else if (isName && next !== '{') selectors.push({ name: token, matchers: [] });
    name = isName ? token : undefined;
  }
  return selectors;
}
