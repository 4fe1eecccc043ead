// A Kubernetes Secret's values have no shape of their own: only their place gives them away.
// This reads text and not parsed YAML, because manifests also turn up in prose, diffs and numbered listings.
import { isJsonDocument, REDACTED } from '@bowline/kit';
import { isJsonObject } from '../sources/source.ts';

const NAMES_THE_KIND = /kind\\*["']?\s{0,8}:\s{0,8}\\*["']?secrets?\b/i;
/** A manifest's first line may follow a sentence or a command. */
const KIND_LINE = /(?:^|[\s"'])kind["']?[ \t]{0,8}:[ \t]{0,8}["']?secret["']?\s*(?:#|$)/i;
const SECRET_KIND = /^secrets?(?:$|[./])/i;
/** A line number, a diff's sign, indentation, a list's dash. */
const MARGIN = /^(?:\d+\t)?[\s+-]*/;
const FIELD = /^(["']?([\w.-]+)["']?[ \t]*:)(?:\s+(.*))?$/s;
/** What stands for a value or leads up to one: our own mark, a template, a variable, a block's header. */
const NO_VALUE =
  /^["']?(?:\[bowline:redacted\](?: \d+ bytes)?|\{\{.*\}\}|\$\{\w+\}|<[^>]*>|[|>][\d+-]*|&\w+|null)?["']?\s*$/;
const FLOW_DATA = /(?<![\w.-])(?:data|stringData)(\\*)["']?\s{0,8}:\s{0,8}\{(?!\{)/g;
const FROM_LITERAL = /(--from-literal[= ]+)(?:(["'])([^=\s]+=).*?\2|([^=\s]+=)(?:"[^"]*"|'[^']*'|\S)+)/g;

interface Mapping {
  column: number;
  isSecret: boolean;
  /** The lines under each `data` or `stringData`. The last is open while `inData`. */
  data: { from: number; to: number }[];
  inData: boolean;
}

/** The ranges of lines that hold a Secret's values, found by indentation in one pass. */
function dataRanges(lines: string[]): Mapping['data'] {
  const found: Mapping['data'] = [];
  const open: Mapping[] = [];
  const endData = (mapping: Mapping, line: number): void => {
    if (mapping.inData) Object.assign(mapping.data.at(-1) ?? {}, { to: line });
    mapping.inData = false;
  };
  const closeFrom = (column: number, line: number): void => {
    for (let last = open.at(-1); last && last.column >= column; last = open.at(-1)) {
      endData(last, line);
      if (last.isSecret) found.push(...last.data);
      open.pop();
    }
  };
  for (const [index, line] of lines.entries()) {
    const margin = MARGIN.exec(line)?.[0] ?? '';
    const indent = margin.replace(/^\d+\t/, '');
    const rest = line.slice(margin.length);
    if (/^[ +-]?---\s*$/.test(indent) && /^(?:#|$)/.test(rest)) closeFrom(0, index);
    if (/^(?:#|\{\{|$)/.test(rest)) continue;
    const column = indent.length;
    closeFrom(indent.endsWith('- ') ? column : column + 1, index);
    const mapping = open.findLast((one) => one.column === column) ?? {
      column,
      isSecret: false,
      data: [],
      inData: false,
    };
    if (mapping !== open.at(-1)) open.push(mapping);
    endData(mapping, index);
    const [, , key, value = ''] = FIELD.exec(rest) ?? [];
    mapping.isSecret ||= KIND_LINE.test(rest);
    mapping.inData = (key === 'data' || key === 'stringData') && !value.startsWith('{');
    if (mapping.inData) mapping.data.push({ from: index + 1, to: index + 1 });
  }
  closeFrom(0, lines.length);
  return found;
}

function maskBlocks(text: string, lineEnd: string): string {
  const lines = text.split(lineEnd);
  for (const { from, to } of dataRanges(lines)) {
    let keyColumn = Infinity;
    for (let index = from; index < to; index++) {
      const line = lines[index] ?? '';
      const margin = MARGIN.exec(line)?.[0] ?? '';
      const column = margin.replace(/^\d+\t/, '').length;
      const rest = line.slice(margin.length);
      const [, key, , value = ''] = (column <= keyColumn && FIELD.exec(rest)) || [];
      if (key) keyColumn = column;
      if (NO_VALUE.test(key ? value : rest)) continue;
      lines[index] = `${margin}${key ? `${key} ` : ''}${REDACTED}${line.endsWith('\r') ? '\r' : ''}`;
    }
  }
  return lines.join(lineEnd);
}

/** `data: {…}`, in YAML or JSON, whose quotes may be escaped. */
function maskFlows(text: string): string {
  let [result, done] = ['', 0];
  for (const start of text.matchAll(FLOW_DATA)) {
    if (start.index < done) continue;
    const escapes = start[1] ?? '';
    const quote = `${escapes.replaceAll('\\', '\\\\')}"`;
    const value = String.raw`${quote}[^]*?(?:(?<!\\)${quote}(?=\s*[,}]|\\+n)|$)|(?:'[^']*(?:'|$))+|[^,}]*`;
    const member = new RegExp(String.raw`([^:}]{1,1024}:\s*)(${value})`, 'y');
    member.lastIndex = start.index + start[0].length;
    for (let match = member.exec(text); match; match = member.exec(text)) {
      const [whole, key = '', written = ''] = match;
      if (NO_VALUE.test(written.replaceAll('\\', ''))) continue;
      result += `${text.slice(done, match.index)}${key}${escapes}"${REDACTED}${escapes}"`;
      done = match.index + whole.length;
    }
  }
  return result + text.slice(done);
}

/** Masks the values of the Secrets in a text, and keeps their keys. */
export function maskSecretsInText(text: string): string {
  const literal = (_: string, flag: string, quote = '', quoted?: string, bare?: string): string =>
    `${flag}${quote}${quoted ?? bare}${REDACTED}${quote}`;
  const isJson = (): boolean => isJsonDocument(text);
  const masked = /\bcreate secret\b/.test(text) && !isJson() ? text.replace(FROM_LITERAL, literal) : text;
  if (!NAMES_THE_KIND.test(text)) return masked;
  // The redactor takes a JSON document's strings one by one.
  if (isJson()) return maskFlows(text);
  const escaped = (line: string): string => (NAMES_THE_KIND.test(line) ? maskBlocks(line, '\\n') : line);
  return maskBlocks(maskFlows(masked), '\n').split('\n').map(escaped).join('\n');
}

/** For a Secret given as an object, and for arguments that patch one. It does not look deeper. */
export function maskSecretObject(value: unknown): unknown {
  if (typeof value === 'string' && NAMES_THE_KIND.test(value) && value.includes('"patch"') && isJsonDocument(value))
    return JSON.stringify(JSON.parse(value, (_, item: unknown) => maskSecretObject(item)));
  if (!isJsonObject(value) || typeof value.kind !== 'string' || !SECRET_KIND.test(value.kind.trim())) return value;
  const masked = { ...value };
  for (const key of ['data', 'stringData', 'patch'].filter((name) => name in value)) {
    const held = value[key];
    masked[key] = isJsonObject(held) ? Object.fromEntries(Object.keys(held).map((name) => [name, REDACTED])) : REDACTED;
  }
  return masked;
}
