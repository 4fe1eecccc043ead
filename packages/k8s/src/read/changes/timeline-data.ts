// The timeline as data for a program, within the size that it asks for.
import { createHash } from 'node:crypto';
import { byteLength, fitLines, mapInParallel, plural, shorten, TIMELINE_VERSION } from '@bowline/kit';
import type { ChangeTimeline, TimelineEntry } from '@bowline/kit';
import type { Recalled } from '../../cluster/history/recall.ts';
import { keyOf } from '../../objects/object-ref.ts';
import { formatTime, type Change } from './change.ts';
import { readDetailsOf } from './format.ts';
import { gapsOf, unwatchedOf } from './history-notes.ts';
import type { ChangeReader } from './reader.ts';
import { newestFirst } from './timeline.ts';

const MOST_ENTRIES = 1000;
/** Of the changes that are not remembered. Each costs requests. */
const MOST_DETAILS_READ = 40;
const MOST_DIFF_LINES = 200;
const LONGEST_LINE_BYTES = 1000;

function idOf(change: Change): string {
  const { time, type, by, ownChange } = change;
  const identity = JSON.stringify([keyOf(change), time, type, ownChange?.id ?? by]);
  return change.remembered?.id ?? createHash('sha256').update(identity).digest('hex').slice(0, 16);
}

function fitDiff(lines: readonly string[], { redactor }: ChangeReader): string[] {
  const shown = lines.slice(0, MOST_DIFF_LINES).map((line) => shorten(redactor.redact(line), LONGEST_LINE_BYTES));
  return lines.length > shown.length ? [...shown, `  [${plural(lines.length - shown.length, 'more line')}]`] : shown;
}

function entryOf(change: Change, details: readonly string[], reader: ChangeReader): TimelineEntry {
  const { kind, namespace, name, remembered } = change;
  const { fix, whyNot } = remembered?.putBack() ?? {};
  const context = reader.cluster.context.name;
  return {
    id: idOf(change),
    time: formatTime(change.time),
    not_before: remembered?.notBefore === undefined ? undefined : formatTime(remembered.notBefore),
    type: change.type,
    object: { kind, namespace, name },
    summary: change.what,
    diff: fitDiff(remembered?.diff() ?? details, reader),
    by: change.ownChange ? 'Bowline' : change.by,
    cause: change.cause,
    change: change.ownChange,
    put_back: fix && { ...fix, arguments: { ...fix.arguments, context } },
    no_put_back: whyNot,
  };
}

/** Two scalings in one second, for one, have nothing to tell them apart but their order. */
function withDistinctIds(entries: readonly TimelineEntry[]): TimelineEntry[] {
  const counts = new Map<string, number>();
  const oldestFirst = entries.toReversed().map((entry) => {
    const count = counts.get(entry.id) ?? 0;
    counts.set(entry.id, count + 1);
    return count === 0 ? entry : { ...entry, id: `${entry.id}-${count}` };
  });
  return oldestFirst.reverse();
}

export async function timelineData(
  reader: ChangeReader,
  changes: readonly Change[],
  recalled: Recalled | undefined,
  { now, maxBytes }: { now: number; maxBytes: number },
): Promise<ChangeTimeline> {
  const { cluster, question, unread } = reader;
  const listed = newestFirst(changes).slice(0, MOST_ENTRIES);
  const detailed = listed
    .filter(({ readDetails, remembered }) => readDetails && !remembered)
    .slice(0, MOST_DETAILS_READ);
  const details = new Map(
    await mapInParallel(detailed, async (change) => [change, await readDetailsOf(change)] as const),
  );
  const entries = withDistinctIds(listed.map((change) => entryOf(change, details.get(change) ?? [], reader)));

  const { since } = recalled?.coverage ?? {};
  const unwatched = recalled ? unwatchedOf(recalled, question) : [];
  const notRead = [...unread.list(), ...unwatched.map(({ what, why }) => ({ what, why: `not watched (${why})` }))];
  if (recalled?.cutAt !== undefined)
    notRead.push({ what: `kept changes before ${formatTime(Math.floor(recalled.cutAt / 1000))}`, why: 'too many' });
  const frame: ChangeTimeline = {
    version: TIMELINE_VERSION,
    context: cluster.context.name,
    namespace: question.namespace,
    since: formatTime(question.since),
    until: formatTime(Math.min(question.until, now)),
    entries: [],
    omitted: changes.length,
    remembers_since: since === undefined ? undefined : formatTime(Math.floor(since / 1000)),
    gaps: recalled ? gapsOf(recalled, question) : [],
    not_read: notRead,
  };
  // Redaction can make it a little longer.
  const room = 0.95 * maxBytes - byteLength(JSON.stringify(frame));
  const texts = entries.map((entry) => JSON.stringify(entry));
  const count = fitLines(texts, room).length;
  return { ...frame, entries: entries.slice(0, count), omitted: changes.length - count };
}
