import { REDACTED } from './mark.ts';
import { CREDENTIAL_HINT, isCredentialName } from './names.ts';

/** A name that may be a credential's, and what joins it to a value: `=`, `:`, `=>`, or a space after a flag. */
const NAME = /(?<![\w.-])([\w.-]{1,96})(?:(\\?["']?)[ \t]{0,8}(=>|:=|[:=])[ \t]{0,8}| +)/y;
const HINTS = new RegExp(CREDENTIAL_HINT, 'gi');
const NAME_BEFORE = /(?<=([\w.-]{0,96}))/y;
const QUOTED = /\\"((?:[^"\\\n]|\\[^"\n])*)\\"|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'/y;
const SCHEME = /(?:Bearer|Basic|Token|Digest|ApiKey) +/iy;
const BARE = /["']?[^\s"'\\]{1,8192}/y;
const BARE_IN_QUERY = /[^\s"'\\&#]+/y;
const BARE_IN_JSON = /[^\s"'\\,}\]]+/y;
const LINE_END = /[ \t]*(?:#|\r?\n|\\n|$)/y;

/** Switches, and references to a secret kept elsewhere. */
const NOT_A_SECRET =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|\*+|\$[A-Z_][A-Z\d_]*|\$[{(].*|\{\{.*|<[^>]*>?)[,;]?$/i;
/** What follows a name in source code or opens a YAML block: a type, a call, a member, an operator. */
const CODE =
  /^(?:[|>][+-]?$|[=>{[(]|(?:string|str|number|int|bool|boolean|bytes|await|new)\b|[A-Za-z_][\w.]*[([]|[a-z_]\w*(?:\.[A-Za-z_]+)+[,;)]*$)/;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

interface Found {
  start: number;
  end: number;
  replacement: string;
}

function secretAfter(name: RegExpExecArray, text: string): Found | undefined {
  const [whole, , closingQuote, joiner] = name;
  let start = name.index + whole.length;

  const quoted = matchAt(QUOTED, text, start);
  if (quoted) {
    const value = quoted[1] ?? quoted[2] ?? quoted[3] ?? '';
    if (value === '' || value.startsWith(REDACTED) || NOT_A_SECRET.test(value)) return undefined;
    start += (quoted[0].length - value.length) / 2;
    return { start, end: start + value.length, replacement: REDACTED };
  }

  const scheme = matchAt(SCHEME, text, start);
  start += scheme?.[0].length ?? 0;
  const inJson = joiner === ':' && closingQuote?.endsWith('"');
  const inQuery = /[?&]/.test(text[name.index - 1] ?? '');
  const value = matchAt(inJson ? BARE_IN_JSON : inQuery ? BARE_IN_QUERY : BARE, text, start)?.[0];
  if (value === undefined || text.startsWith(REDACTED, start) || NOT_A_SECRET.test(value)) return undefined;
  const end = start + value.length;
  const isTight = joiner === '=' && whole.endsWith('=') && !/\s/.test(whole);
  if (isTight ? /^[=>]/.test(value) : CODE.test(value)) return undefined;
  if (joiner === undefined && value.startsWith('-')) return undefined;

  // "failed to fetch token: connection refused" is a sentence; "password: hunter" alone on its line is a setting.
  if (!isTight && !scheme && /^[A-Za-z][a-z]*[,;.:)]*$/.test(value) && joiner !== undefined) {
    const before = text.slice(Math.max(name.index - 64, 0), name.index);
    const startsLine = /(?:^|\n|\\n)[\s+-]*$/.test(before);
    if (!startsLine || /[,;]$/.test(value) || !matchAt(LINE_END, text, end)) return undefined;
  }
  return { start, end, replacement: inJson ? `${closingQuote}${REDACTED}${closingQuote}` : REDACTED };
}

/** Starts from the hints, since few of a text's words hold one. */
function* hintedNames(text: string): Generator<RegExpExecArray> {
  for (let from = 0, hint; (hint = matchAt(HINTS, text, from));) {
    const name = matchAt(NAME, text, hint.index - (matchAt(NAME_BEFORE, text, hint.index)?.[1]?.length ?? 0));
    from = name ? name.index + name[0].length : hint.index + hint[0].length;
    if (name) yield name;
  }
}

/** Redacts the values of `password=…`, `"apiKey": "…"`, `--token …` and the like. */
export function redactAssignments(text: string): string {
  if (!CREDENTIAL_HINT.test(text)) return text;
  let [result, done] = ['', 0];
  for (const match of hintedNames(text)) {
    const [, name = '', , joiner] = match;
    if (match.index < done || (joiner === undefined && !name.startsWith('--'))) continue;
    if (!isCredentialName(name)) continue;
    const found = secretAfter(match, text);
    if (!found) continue;
    result += text.slice(done, found.start) + found.replacement;
    done = found.end;
  }
  return result + text.slice(done);
}
