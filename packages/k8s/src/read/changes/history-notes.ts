// What an answer says of the watch: since when it remembers, its gaps, and what it does not see.
import { formatTime, groupBy, listSome, plural, type WatchGap } from '@bowline/kit';
import type { Recalled } from '../../cluster/history/recall.ts';
import type { Question } from './reader.ts';

const MOST_GAP_LINES = 4;

function isAsked({ kinds }: Question, name: string): boolean {
  return kinds?.some((kind) => kind.plural === name) ?? true;
}

/** Those that reach into the period, and concern a kind that is asked about. */
export function gapsOf({ coverage }: Recalled, question: Question): WatchGap[] {
  return coverage.gaps
    .filter(({ from, to = Infinity }) => to >= question.since * 1000 && from <= question.until * 1000)
    .filter(({ kinds }) => kinds?.some((kind) => isAsked(question, kind)) ?? true)
    .map(({ from, to, why, kinds }) => ({
      from: formatTime(from),
      to: to === undefined ? undefined : formatTime(to),
      why,
      kinds,
    }));
}

export function unwatchedOf({ coverage }: Recalled, question: Question) {
  const { unwatched, onlyIn } = coverage;
  const kinds = unwatched.filter(({ what }) => isAsked(question, what));
  return onlyIn ? [...kinds, { what: `namespaces other than ${listSome(onlyIn)}`, why: 'by the config' }] : kinds;
}

export function formatGap({ from, to, why, kinds }: WatchGap): string {
  const period = to === undefined ? `since ${from}` : `from ${from} to ${to}`;
  return `Gap in the watch${kinds ? ` of ${listSome(kinds, 4)}` : ''} ${period}: ${why}.`;
}

export function historyNotes(recalled: Recalled, question: Question): string[] {
  const { coverage, cutAt } = recalled;
  const notes: string[] = [];
  if (coverage.since !== undefined)
    notes.push(`Old values and deletions are kept since ${formatTime(coverage.since)}.`);
  const gaps = gapsOf(recalled, question);
  notes.push(...gaps.slice(0, MOST_GAP_LINES).map(formatGap));
  if (gaps.length > MOST_GAP_LINES) notes.push(`There are ${plural(gaps.length - MOST_GAP_LINES, 'earlier gap')}.`);
  for (const [why, alike] of groupBy(unwatchedOf(recalled, question), (unwatched) => unwatched.why)) {
    const names = alike.map(({ what }) => what);
    notes.push(`Not watched (${why}): ${listSome(names.sort(), 30)}.`);
  }
  if (cutAt !== undefined)
    notes.push(`Too many kept changes to read: for those before ${formatTime(cutAt)}, pass that as until.`);
  return notes;
}
