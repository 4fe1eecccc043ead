// From the runs: since when a place is remembered, and with which gaps.
import { groupBy } from '@bowline/kit';
import { isRunning, wantsNamespace, type Period, type Run, type Watch } from './run.ts';

/** The kinds are listed one after another, and those that begin within this time count as one start. */
const START_MS = 10_000;
const NOT_RUNNING = 'Bowline was not running, or had not reached the cluster';

export interface Gap extends Period {
  why: string;
  /** Absent if it concerns all that are watched. */
  kinds?: string[] | undefined;
}

export interface Coverage {
  /** Undefined if the place was never watched. */
  since: number | undefined;
  /** Newest first. */
  gaps: Gap[];
  unwatched: { what: string; why: string }[];
  /** For a question about all namespaces: the globs of those that are watched, if that is not all. */
  onlyIn?: string[] | undefined;
}

/** A span of a watch, with its end filled in. */
interface Span {
  from: number;
  to: number;
  why: string;
  /** Its process was alive a moment ago, and had no trouble. */
  goesOn: boolean;
}

const pluralOf = ({ kind }: Watch): string => kind.split('.')[0] ?? kind;

function covers(run: Run, watch: Watch, namespace: string | undefined): boolean {
  if (namespace === undefined || !watch.namespaced) return true;
  return watch.namespace === undefined ? wantsNamespace(run, namespace) : watch.namespace === namespace;
}

function spansOf(run: Run, watch: Watch, now: number): Span[] {
  return watch.spans.map(({ from, to, why = NOT_RUNNING }) => ({
    from,
    to: to ?? Math.max(run.aliveAt, from),
    why,
    goesOn: to === undefined && isRunning(run, now),
  }));
}

/** The times from `since` on that none of the spans covers. */
function gapsBetween(spans: readonly Span[], since: number): Gap[] {
  const gaps: Gap[] = [];
  let last = { to: 0, why: 'it was not watched yet' };
  const coveredUntil = (): number => Math.max(last.to, since);
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    if (span.from > coveredUntil()) gaps.push({ from: coveredUntil(), to: span.from, why: last.why });
    if (span.to >= last.to) last = span;
  }
  if (!spans.some(({ goesOn }) => goesOn)) gaps.push({ from: coveredUntil(), why: last.why });
  return gaps;
}

/** One outage ends each kind's watch at a slightly different time. This makes one gap of those. */
function joinGaps(gaps: readonly Gap[], kindCount: number): Gap[] {
  const joined: Gap[] = [];
  for (const gap of gaps.toSorted((a, b) => a.from - b.from)) {
    const same = joined.findLast(({ why, to = Infinity }) => why === gap.why && gap.from <= to);
    if (!same) {
      joined.push({ ...gap });
      continue;
    }
    same.to = same.to === undefined || gap.to === undefined ? undefined : Math.max(same.to, gap.to);
    same.kinds = same.kinds && gap.kinds && [...new Set([...same.kinds, ...gap.kinds])].sort();
  }
  return joined.map((gap) => (gap.kinds?.length === kindCount ? { ...gap, kinds: undefined } : gap)).reverse();
}

/** The kinds that none of the watches sees, or sees in some namespaces only. */
function unwatchedAmong(watches: readonly Watch[], namespace: string | undefined): Coverage['unwatched'] {
  return [...groupBy(watches, pluralOf)].flatMap(([plural, alike]) => {
    const why = alike.find(({ refusal }) => refusal)?.refusal;
    if (!why) return [];
    if (alike.every(({ refusal }) => refusal)) return { what: plural, why };
    return namespace === undefined ? { what: plural, why: `${why} in some namespaces` } : [];
  });
}

interface Question {
  /** Undefined for all. */
  namespace: string | undefined;
  /** Nothing from before this time is kept. */
  keptFrom: number;
  now: number;
}

/** `runs` has the one that was alive last first. */
export function coverageOf(runs: readonly Run[], { namespace, keptFrom, now }: Question): Coverage {
  const all = runs.flatMap((run) =>
    run.watches.filter((watch) => covers(run, watch, namespace)).map((watch) => ({ run, watch })),
  );
  const latest = all.find(({ watch }) => watch.namespaced)?.run;
  const current = all.filter(({ run }) => latest && (run === latest || isRunning(run, now)));
  const unwatched = unwatchedAmong(
    current.map(({ watch }) => watch),
    namespace,
  );

  const nameOf = ({ watch }: { watch: Watch }): string =>
    namespace === undefined ? `${watch.kind} ${watch.namespace}` : watch.kind;
  const byName = groupBy(all, nameOf);
  const watched = [...groupBy(current, nameOf)].flatMap(([name, [first]]) => {
    const spans = (byName.get(name) ?? []).flatMap(({ run, watch }) => spansOf(run, watch, now));
    const start = Math.min(...spans.map(({ from }) => from));
    return first && spans.length > 0 ? { watch: first.watch, spans, start } : [];
  });
  const ofPlace = watched.filter(({ watch }) => watch.namespaced);
  const isKept = ({ to, goesOn }: Span): boolean => goesOn || to >= keptFrom;
  if (!ofPlace.some(({ spans }) => spans.some(isKept))) return { since: undefined, gaps: [], unwatched };

  const firstStart = Math.min(...ofPlace.map(({ start }) => start));
  const starts = watched.map(({ start }) => start).filter((start) => start <= firstStart + START_MS);
  const since = Math.max(keptFrom, ...starts);
  const ofKinds = watched.flatMap(({ watch, spans }) =>
    gapsBetween(spans, since).map((gap) => ({ ...gap, kinds: [pluralOf(watch)] })),
  );
  const losses = runs
    .flatMap((run) =>
      run.losses.map((loss) => ({ ...loss, to: loss.to ?? (isRunning(run, now) ? undefined : run.aliveAt) })),
    )
    .filter(({ to = now }) => to >= since)
    .map(({ from, to, why = '' }) => ({ from, to, why }));
  const kindCount = new Set(watched.map(({ watch }) => pluralOf(watch))).size;
  const onlyIn = namespace === undefined ? latest?.namespaces[0] : undefined;
  return { since, gaps: joinGaps([...ofKinds, ...losses], kindCount), unwatched, onlyIn };
}
