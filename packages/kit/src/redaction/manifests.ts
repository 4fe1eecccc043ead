import { REDACTED } from './mark.ts';
import { isCredentialName } from './names.ts';

// The redactor sees a value beside its name. In a manifest, what makes a value secret is often on another line.
// This goes by indentation, with no parser, so that it also reads templates and what a command printed.

/** Most texts have no such line, and need no closer look. */
const HINT = /(kind|value)["']?\s*:|:\s+[|>]/;
const LINE = /^([ \t]*(?:- +)?)(?:["']?([\w./-]+)["']?[ \t]*:(?:\s+|$))?/;
const BLOCK = /^[|>][\d+-]{0,2}\s*(#.*)?$/;
/** Nothing, a switch, a template's reference, or what SOPS has encrypted. */
const NOT_A_SECRET = /^["']?(?:(?:true|false|null|\{?\}?)["']?,?\s*$|\{\{|\$[{(]|ENC\[)|^#/i;
/** Within a block of text, only a template is not text. */
const NOT_TEXT = /^(?:\{\{|$)/;
const MASKED = /^["']?\[bowline:redacted\](?: \d+ bytes)?["']?,?\s*$/;

interface Field {
  /** Its line, and the line after the last that belongs to it. */
  from: number;
  to: number;
  value: string;
}

interface Mapping {
  column: number;
  fields: Map<string, Field>;
  last?: Field;
}

function parse(line: string) {
  const [head = '', indent = '', key] = LINE.exec(line) ?? [];
  return { indent, head, key, value: line.slice(head.length) };
}

const wordIn = (field: Field | undefined): string => /^["']?([\w.-]+)/.exec(field?.value ?? '')?.[1] ?? '';

/** Each mapping of the text, once its last line has passed. */
function* mappingsIn(lines: readonly string[]): Generator<Mapping['fields']> {
  const open: Mapping[] = [];
  for (const [at, line] of [...lines, '---'].entries()) {
    const { indent, key, value } = parse(line);
    if (key === undefined && /^(#|\{\{|\r?$)/.test(value)) continue;
    const column = line.startsWith('---') ? -1 : indent.length;
    const deepestKept = indent.includes('-') ? column - 1 : column;
    for (let top = open.at(-1); top && top.column >= column; top = open.at(-1)) {
      if (top.last) top.last.to = Math.min(top.last.to, at);
      if (top.column <= deepestKept) break;
      yield top.fields;
      open.pop();
    }
    if (key === undefined) continue;
    if (open.at(-1)?.column !== column) open.push({ column, fields: new Map() });
    const mapping = open.at(-1);
    if (mapping) mapping.fields.set(key, (mapping.last = { from: at, to: lines.length, value }));
  }
}

function secretFields(fields: Mapping['fields']): Field[] {
  const isSecret = wordIn(fields.get('kind')).toLowerCase() === 'secret';
  const isCredentialPair = fields.has('value') && isCredentialName(wordIn(fields.get('name')));
  return [...fields].flatMap(([key, field]) => {
    const secret =
      (isSecret && (key === 'data' || key === 'stringData')) ||
      (isCredentialPair && key === 'value') ||
      (BLOCK.test(field.value) && isCredentialName(key));
    return secret ? field : [];
  });
}

/** Masks a Secret's data, the `value` of a variable with a credential's name, and a block of text under such a name. */
export function maskManifestSecrets(lines: readonly string[]): readonly string[] {
  if (!lines.some((line) => HINT.test(line))) return lines;
  const masked = [...lines];
  const mask = (at: number, keepsKey: boolean, isText = false): void => {
    const line = lines[at] ?? '';
    const kept = keepsKey ? parse(line).head : (/^\s*/.exec(line)?.[0] ?? '');
    const value = line.slice(kept.length);
    const stays = isText ? NOT_TEXT.test(value) : NOT_A_SECRET.test(value) || BLOCK.test(value);
    if (!stays && !MASKED.test(value)) masked[at] = kept + REDACTED;
  };
  for (const fields of mappingsIn(lines)) {
    for (const { from, to, value } of secretFields(fields)) {
      mask(from, true);
      // The keys of a Secret's data stay. What lies deeper is text, even if it looks like a key.
      let keyColumn = BLOCK.test(value) ? -1 : undefined;
      for (let at = from + 1; at < to; at++) {
        const { indent, key } = parse(lines[at] ?? '');
        if (key !== undefined) keyColumn ??= indent.length;
        mask(at, indent.length === keyColumn, indent.length > (keyColumn ?? Infinity));
      }
    }
  }
  return masked;
}
