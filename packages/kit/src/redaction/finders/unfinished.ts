// What a line is can depend on lines that follow it. In output that is still coming, such a line counts as secret.
import { isDependentKey } from '../judge/places.ts';
import { withoutPrefixes } from '../reading/views.ts';
import type { Span } from '../spans.ts';
import { findUnfinishedKey } from './private-keys.ts';
import { findUnfinishedElement } from './xml.ts';

/** A name, up to where its value begins. */
const FIELD_START = /(?<![\w.-])(\w{1,20})\\{0,8}["']?\s{0,40}[:=] */g;
/** A later line of YAML can give an anchor's value to a secret name. */
const ANCHOR = /[:-] +&[\w-]+ */;
const INDENT_AND_DASHES = /^[\s-]*/;

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

/** Where the value starts of a field whose siblings may be yet to come. An object that closes on its line has them all. */
function dependentValueIn(line: string): number | undefined {
  const anchor = ANCHOR.exec(line);
  if (anchor) return anchor.index + anchor[0].length;
  const key = [...line.matchAll(FIELD_START)].find(([, name = '']) => isDependentKey(name));
  if (!key) return undefined;
  const isClosed = line.lastIndexOf('{', key.index) >= 0 && count(line, /\{/g) === count(line, /\}/g);
  return isClosed ? undefined : key.index + key[0].length;
}

/** The values of `data`, `value` and their like, with all that is nested in them. A later `kind` or `name` may make them secret. */
function findDependentValues(original: string): Span[] {
  const view = withoutPrefixes(original);
  const found: Span[] = [];
  /** The column of the key whose value is being read. */
  let keyColumn = Infinity;
  for (const { 0: line, index } of view.text.matchAll(/[^\r\n]+/g)) {
    const column = INDENT_AND_DASHES.exec(line)?.[0].length ?? 0;
    if (column === line.length) continue;
    const isNested = column > keyColumn;
    const start = isNested ? column : dependentValueIn(line);
    if (!isNested) keyColumn = start === undefined ? Infinity : column;
    if (start !== undefined && start < line.length) found.push({ start: index + start, end: index + line.length });
  }
  return found.map((span) => view.original(span));
}

/** What the rest of a text could yet show to be secret. */
export function findUndecided(text: string): Span[] {
  return [...findDependentValues(text), ...findUnfinishedKey(text), ...findUnfinishedElement(text)];
}
