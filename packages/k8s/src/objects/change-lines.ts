import type { Redactor } from '@bowline/kit';
import { structuredPatch } from 'diff';
import { Masker } from '../masking/mask.ts';
import { formatYaml } from '../yaml/format.ts';
import { formatFieldPath, valueAt, type FieldChange } from './changes.ts';
import { sameJson } from './json.ts';

/** Past this many differing lines, a line diff costs more than showing both texts. */
const MOST_LINE_EDITS = 1000;

export const prefixLines = (prefix: string, text: string): string[] => text.split('\n').map((line) => prefix + line);

function valueLines(sign: '-' | '+', label: string, value: unknown): string[] {
  if (value === undefined) return [];
  const text = formatYaml(value);
  const isBlock = typeof value === 'object' && !/^(?:\{\}|\[\])$/.test(text);
  return isBlock
    ? [`${sign} ${label}:`, ...prefixLines(`${sign}   `, text)]
    : prefixLines(`${sign} `, `${label}: ${text}`);
}

const asText = (value: unknown): string => (typeof value === 'string' ? value : formatYaml(value));

function hiddenLines(value: unknown, shown: unknown): string[] {
  if (sameJson(value, shown)) return [];
  const visible = new Set(asText(shown).split('\n'));
  return asText(value)
    .split('\n')
    .filter((line) => !visible.has(line));
}

/** For a file in a ConfigMap, or a list with no names. */
function hunkLines(label: string, before: unknown, after: unknown): string[] | undefined {
  const [was = '', is = ''] = [before, after].map(asText);
  if (typeof before !== typeof after || !was.includes('\n') || !is.includes('\n')) return undefined;
  const patch = structuredPatch('', '', `${was}\n`, `${is}\n`, '', '', { context: 2, maxEditLength: MOST_LINE_EDITS });
  return patch?.hunks.flatMap(({ oldStart, lines }) => [
    `  ${label}, from line ${oldStart}:`,
    ...lines.map((line) => `${line[0]}   ${line.slice(1)}`),
  ]);
}

/** Changes as diff lines. The values come from masked copies of the whole objects, since a value alone does not say that it is secret. */
export function changeLines(
  changes: readonly FieldChange[],
  before: unknown,
  after: unknown,
  redactor: Redactor,
): string[] {
  const masker = new Masker(redactor);
  const shownBefore = masker.mask(before);
  const shownAfter = masker.mask(after);
  return changes.flatMap((change) => {
    const label = formatFieldPath(change.path);
    const [was, is] = [valueAt(shownBefore, change.path), valueAt(shownAfter, change.path)];
    if (sameJson(was, is)) return [`- ${label} (a hidden value)`, `+ ${label} (another hidden value)`];
    const whole = (): string[] => [...valueLines('-', label, was), ...valueLines('+', label, is)];
    if (was === undefined || is === undefined) return whole();
    // Two passwords look alike once they are masked, so the diff alone would pass over that change.
    const [hidden, nowHidden] = [hiddenLines(change.before, was), hiddenLines(change.after, is)];
    const differs = hidden.length > 0 && nowHidden.length > 0 && !sameJson(hidden, nowHidden);
    const note = differs
      ? [`- ${label} (lines with hidden values)`, `+ ${label} (other lines with hidden values)`]
      : [];
    return [...note, ...(hunkLines(label, was, is) ?? whole())];
  });
}
