// Reads stored logs in unbroken runs, because what makes a value secret can stand on a neighbouring line.
import { LINES_OF_CONTEXT, SECONDS_OF_CONTEXT, sumOf } from '@bowline/kit';
import { TooLargeError } from '@bowline/kit/http';
import { toNanoseconds, type Choice, type OpenStore, type Source, type StoredEntry, type TimeSpan } from './store.ts';

export const MOST_ENTRIES = 50_000;
export const MOST_PLACES = 10;
const MOST_CHARACTERS = 32 * 1024 * 1024;
/** Loki's default limit. */
const PAGE_SIZE = 5000;
const SMALLEST_PAGE = 50;
const MOST_MATCHES = 1000;
/** The lines of one document or key are written well within this time. */
const ONE_PRINTING = toNanoseconds(2000);
const MOST_CONTEXT_OF_ALL = 2000;

/** Entries of one source with none missing between them, oldest first. Those outside the span are only context. */
export interface Run extends TimeSpan {
  source: Source;
  entries: StoredEntry[];
}

export interface Newest {
  runs: Run[];
  /** Set if a limit was met: nothing before this time was read. */
  cutAt: bigint | undefined;
}

const earlier = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const later = (a: bigint, b: bigint): bigint => (a > b ? a : b);
const keyOf = ({ namespace, pod, container, workload }: Source): string =>
  JSON.stringify([namespace, pod ?? workload, container]);

export function withContext({ from, to }: TimeSpan): TimeSpan {
  return { from: later(from - toNanoseconds(SECONDS_OF_CONTEXT * 1000), 0n), to: to + ONE_PRINTING };
}

function runsOf(entries: readonly StoredEntry[], span: TimeSpan): Run[] {
  const runs = new Map<string, Run>();
  for (const entry of entries) {
    const key = keyOf(entry.source);
    const run = runs.get(key) ?? { ...span, source: entry.source, entries: [] };
    run.entries.push(entry);
    runs.set(key, run);
  }
  return [...runs.values()].filter((run) => run.entries.some(({ time }) => time >= run.from && time <= run.to));
}

/** Pages backwards until the span is read or a limit is met. `deadline` is by `performance.now()`. */
export async function readNewest(store: OpenStore, choice: Choice, span: TimeSpan, deadline: number): Promise<Newest> {
  const unread = withContext(span);
  let entries: StoredEntry[] = [];
  let characters = 0;
  let limit = PAGE_SIZE;
  do {
    const page = await store.page({ ...unread, choice, end: 'newest', limit }).catch((error: unknown) => {
      if (error instanceof TooLargeError && limit > SMALLEST_PAGE) return undefined;
      throw error;
    });
    if (!page) {
      limit /= 10;
      continue;
    }
    const oldest = page.entries[0]?.time;
    if (!page.isFull || oldest === undefined)
      return { runs: runsOf([...page.entries, ...entries], span), cutAt: undefined };

    // There is no cursor. The oldest time may have more entries than this page had room for, so it is read again.
    let taken = page.entries.filter(({ time }) => time > oldest);
    unread.to = oldest;
    if (taken.length === 0) {
      store.warnings.add(
        `More lines have one and the same time than fit a page. Of those, ${page.entries.length} were read.`,
      );
      taken = page.entries;
      unread.to = oldest - 1n;
    }
    entries = [...taken, ...entries];
    characters += sumOf(taken, ({ text }) => text.length);
  } while (
    entries.length === 0 ||
    (entries.length < MOST_ENTRIES && characters < MOST_CHARACTERS && performance.now() < deadline)
  );

  // What came just after the cut may be the rest of a secret, so it serves only as context.
  const endOfContext = entries[Math.min(MOST_CONTEXT_OF_ALL, Math.floor(entries.length / 2))]?.time ?? unread.to;
  const from = later(earlier(unread.to + ONE_PRINTING, endOfContext), span.from);
  return { runs: runsOf(entries, { from, to: span.to }), cutAt: from > span.from ? from : undefined };
}

/** The run of one source around an entry, within a span. */
async function readAround(store: OpenStore, { source, time }: StoredEntry, span: TimeSpan): Promise<Run> {
  const around = withContext(span);
  const request = { choice: source, limit: 3 * LINES_OF_CONTEXT };
  const [before, after] = await Promise.all([
    store.page({ ...request, from: around.from, to: time, end: 'newest' }),
    store.page({ ...request, from: time + 1n, to: around.to, end: 'oldest' }),
  ]);
  const from = (before.isFull ? before.entries[LINES_OF_CONTEXT]?.time : undefined) ?? span.from;
  const to = (after.isFull ? after.entries.at(-LINES_OF_CONTEXT)?.time : undefined) ?? span.to;
  const entries = [...before.entries, ...after.entries].filter((entry) => keyOf(entry.source) === keyOf(source));
  return { source, entries, from: later(from, span.from), to: earlier(to, span.to) };
}

/** For a span with too many lines to read: asks the store where the texts are, and reads around the newest places. */
export async function readAroundMatches(
  store: OpenStore,
  choice: Choice,
  span: TimeSpan,
  holding: string[],
): Promise<Run[]> {
  const { entries } = await store.page({ ...span, choice, end: 'newest', limit: MOST_MATCHES, holding });
  const matches = entries.filter(({ text }) =>
    holding.some((wanted) => text.toLowerCase().includes(wanted.toLowerCase())),
  );
  const runs: Run[] = [];
  for (const match of matches.reverse()) {
    if (runs.length === MOST_PLACES) break;
    const previous = runs.findLast(({ source }) => keyOf(source) === keyOf(match.source));
    const to = previous ? previous.from - 1n : span.to;
    if (match.time <= to) runs.push(await readAround(store, match, { from: span.from, to }));
  }
  return runs;
}
