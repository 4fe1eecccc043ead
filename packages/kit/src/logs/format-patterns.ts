// Patterns as text: errors and then warnings in the order in which they began, and the rest from rare to common.
import { byteLength, shorten } from '../text/bounded.ts';
import { listSome, plural, sumOf } from '../text/units.ts';
import { byImportance, type MergedPattern } from './merge.ts';
import { shortTime, timeRange } from './times.ts';

const FOOTER_BYTES = 200;
/** Hardly any pattern takes less, so this bounds how many are masked. */
const SMALLEST_PATTERN_BYTES = 100;
const LEVEL_ORDER = { error: 0, warning: 1, info: 2 };

/** How many bytes each part of a pattern may take. */
const DETAILED = { template: 300, example: 600 };
const BRIEF = { template: 0, example: 220 };

export interface PatternScope {
  /** How many logs were read. */
  logs: number;
  /** The times between which a trend is judged. */
  start: number;
  end: number;
}

function formatSources({ countBySource }: MergedPattern, logs: number): string {
  const sources = [...countBySource].sort((a, b) => b[1] - a[1]);
  if (sources.length === 1) return `only in ${sources[0]?.[0]}`;
  const [most = 0, least = 0] = [sources[0]?.[1], sources.at(-1)?.[1]];
  if (sources.length === logs && most <= 3 * least) return `in all ${logs} logs`;
  const counted = sources.map(([label, count]) => `${label} ×${count}`);
  return `in ${listSome(counted, 3)}`;
}

function formatPattern(pattern: MergedPattern, scope: PatternScope, sizes: typeof BRIEF, showsBefore: boolean): string {
  const { level, count, lastTime, earliest } = pattern;
  const { text, rootCause, time } = earliest.first;
  const facts = [`${level} ×${count}`, timeRange(shortTime(time), shortTime(lastTime))];
  if (count > 1) facts.push(pattern.trend(scope.start, scope.end));
  if (earliest.isMixed) facts.push('of many different lines');
  if (scope.logs > 1) facts.push(formatSources(pattern, scope.logs));

  const lines = [facts.join(', ')];
  const showsTemplate = count > 1 && sizes.template > 0 && earliest.template.includes('<*>');
  if (showsTemplate) lines.push(`  ${shorten(earliest.template, sizes.template)}`);
  lines.push(`  ${showsTemplate ? 'first: ' : ''}${shorten(text, sizes.example)}`);
  if (rootCause !== undefined) lines.push(`  root cause: ${shorten(rootCause, sizes.example)}`);
  const before = showsBefore ? earliest.first.before : [];
  if (before.length > 0)
    lines.push('  just before it:', ...before.map((line) => `    ${shorten(line, BRIEF.example)}`));
  return lines.join('\n');
}

/** Lines that differ only in a secret have different raw templates, and are one pattern to the reader. */
export function joinAlike(patterns: readonly MergedPattern[]): MergedPattern[] {
  const byTemplate = new Map<string, MergedPattern>();
  for (const pattern of patterns) {
    const key = `${pattern.level} ${pattern.earliest.template}`;
    const alike = byTemplate.get(key);
    if (alike) alike.absorb(pattern);
    else byTemplate.set(key, pattern);
  }
  return [...byTemplate.values()];
}

function footerFor(left: readonly MergedPattern[]): string {
  const errors = left.filter(({ level }) => level === 'error').length;
  const entries = plural(
    sumOf(left, ({ count }) => count),
    'entry',
    'entries',
  );
  return `[No room for ${plural(left.length, 'more pattern')} (${entries}), of which ${errors} at the level error. Narrow with filter, exclude or since.]`;
}

/** `patterns` are in the order of their first entries. Where not all fit, they are shortened, and then left out. */
export function formatPatterns(patterns: readonly MergedPattern[], scope: PatternScope, maxBytes: number): string[] {
  const ranked = byImportance(patterns);
  const mostShown = Math.ceil(maxBytes / SMALLEST_PATTERN_BYTES);
  const candidates = joinAlike(ranked.slice(0, mostShown));
  const firstError = patterns.find(({ level }) => level === 'error');
  const format = (pattern: MergedPattern, sizes: typeof BRIEF): string =>
    formatPattern(pattern, scope, sizes, pattern === firstError);

  const shown = new Map<MergedPattern, string>();
  let room = maxBytes - FOOTER_BYTES;
  const show = (pattern: MergedPattern, text: string): boolean => {
    const growth = byteLength(text) - byteLength(shown.get(pattern) ?? '') + 1;
    if (growth > room) return false;
    room -= growth;
    shown.set(pattern, text);
    return true;
  };
  // The first errors are given in full, then as many patterns as fit in brief, and then those in full too.
  for (const [index, pattern] of candidates.entries()) {
    const isFirstError = index < 3 && pattern.level === 'error';
    if (!show(pattern, format(pattern, BRIEF))) break;
    if (isFirstError && room > maxBytes / 2) show(pattern, format(pattern, DETAILED));
  }
  for (const pattern of shown.keys()) show(pattern, format(pattern, DETAILED));

  const rarity = ({ level, count }: MergedPattern): number => (level === 'info' ? count : 0);
  const ordered = patterns
    .filter((pattern) => shown.has(pattern))
    .sort((a, b) => LEVEL_ORDER[a.level] - LEVEL_ORDER[b.level] || rarity(a) - rarity(b));
  const texts = ordered.map((pattern) => shown.get(pattern) ?? '');
  const left = [...candidates.slice(shown.size), ...ranked.slice(mostShown)];
  return left.length > 0 ? [...texts, footerFor(left)] : texts;
}
