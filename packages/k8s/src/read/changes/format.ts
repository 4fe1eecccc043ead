// The timeline as text, within the size of a result.
import {
  byteLength,
  fairShares,
  fitLines,
  groupBy,
  listSome,
  mapInParallel,
  messageOf,
  oneLine,
  plural,
  shorten,
} from '@bowline/kit';
import type { Redactor, ResultContext } from '@bowline/kit';
import { titleOf } from '../../objects/object.ts';
import { formatTime, type Change } from './change.ts';
import { holdsKeys } from './object-changes.ts';
import type { Entry } from './timeline.ts';

const LONGEST_LINE_BYTES = 500;
const LONGEST_DETAIL_BYTES = 240;
const MOST_NAMES_A_KIND = 5;
/** Details are read for this many changes. */
const MOST_DETAILED = 20;
const MOST_DETAIL_LINES = 20;
/** When not all fits, the share of the room that is kept for details. */
const DETAILS_SHARE = 0.35;
const LEFT_OUT_BYTES = 500;

/** A new one of these can break what worked, so a line of creations names them first. */
const TAKES_EFFECT_AT_ONCE = /Policy|Webhook|Quota|LimitRange/;

interface Style {
  /** The namespace that goes without saying. */
  namespace: string | undefined;
  redactor: Redactor;
}

function titleIn({ namespace }: Style, change: Change): string {
  return titleOf(change.kind, change.namespace === namespace ? { name: change.name } : change);
}

const fit = ({ redactor }: Style, line: string, maxBytes: number): string => shorten(redactor.redact(line), maxBytes);

function describeChange(change: Change, style: Style): string {
  const { what, by, cause } = change;
  const why = cause ? `; change-cause: ${oneLine(style.redactor.redact(cause))}` : '';
  return `${titleIn(style, change)} ${what}${by ? `, by ${by}` : ''}${why}`;
}

function describeBatch(batch: Entry, style: Style): string {
  const [{ what, namespace, kind }] = batch;
  const managers = [...new Set(batch.flatMap(({ by }) => by ?? []))];
  const kinds = [...groupBy(batch, (change) => change.kind)]
    .sort(([a], [b]) => Number(TAKES_EFFECT_AT_ONCE.test(b)) - Number(TAKES_EFFECT_AT_ONCE.test(a)))
    .map(([itsKind, changes]) => `${itsKind} ${listSome(changes.map(({ name }) => name).sort(), MOST_NAMES_A_KIND)}`);
  const where = namespace && namespace !== style.namespace ? ` in ${namespace}` : '';
  const by = managers.length > 0 ? `, by ${listSome(managers, 3)}` : '';
  return `${batch.length} ${kind === 'Node' ? 'nodes' : 'objects'} ${what}${where}${by}: ${kinds.join('; ')}`;
}

function headOf(entry: Entry, style: Style): string {
  const [change] = entry;
  const text = entry.length === 1 ? describeChange(change, style) : describeBatch(entry, style);
  const doubt = change.isRough ? ' (or a little earlier)' : '';
  return fit(style, `${formatTime(change.time)}${doubt} ${oneLine(text)}`, LONGEST_LINE_BYTES);
}

/** Lazily, since only the first will fit. */
function* headsOf(entries: readonly Entry[], style: Style): Generator<string> {
  for (const entry of entries) yield headOf(entry, style);
}

function partLines(parts: readonly Change[], style: Style): string[] {
  const others = parts.filter((part) => !holdsKeys(part)).map((part) => titleIn(style, part));
  const lines = parts
    .filter(holdsKeys)
    .flatMap((part) => [`${titleIn(style, part)} ${part.what}`, ...(part.remembered?.diff() ?? [])]);
  return others.length > 0 ? [...lines, `edited ${listSome(others)}`] : lines;
}

export async function readDetailsOf({ readDetails }: Change): Promise<string[]> {
  const read = await readDetails?.().catch((error: unknown) => [`details not read: ${oneLine(messageOf(error))}`]);
  return read ?? [];
}

async function detailsOf(change: Change, style: Style): Promise<string[]> {
  const lines = [...(await readDetailsOf(change)), ...partLines(change.parts ?? [], style)];
  return lines.map((line) => `  ${fit(style, line, LONGEST_DETAIL_BYTES)}`);
}

function fitDetails(lines: readonly string[], maxBytes: number): string[] {
  if (lines.length <= MOST_DETAIL_LINES && byteLength(lines.join('\n')) < maxBytes) return [...lines];
  const note = (count: number): string => `  [${plural(count, 'more line')}]`;
  const shown = fitLines(lines.slice(0, MOST_DETAIL_LINES), maxBytes - note(lines.length).length - 1);
  return lines.length > 0 ? fitLines([...shown, note(lines.length - shown.length)], maxBytes) : [];
}

/** When not all fit, creations go first, and then what is not in the namespace. */
function mostWantedFirst(entries: readonly Entry[], { namespace }: Style): Entry[] {
  const rank = ([change]: Entry): number =>
    (change.type === 'creation' ? 2 : 0) + (namespace !== undefined && change.namespace === undefined ? 1 : 0);
  return entries.toSorted((a, b) => rank(a) - rank(b));
}

function leftOutLine(entries: readonly Entry[]): string {
  const changes = entries.flat();
  const counts = [...groupBy(changes, ({ kind }) => kind)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([kind, same]) => `${same.length} ${kind}`);
  const creations = changes.filter(({ type }) => type === 'creation').length;
  const next = formatTime(entries[0]?.[0].time ?? 0);
  const what = `${plural(changes.length, 'change')}${creations > 0 ? `, ${creations} of them creations` : ''}`;
  return `[Left out: ${what} (${listSome(counts, 6)}). Pass until "${next}", or narrow with kind or name.]`;
}

export async function timelineLines(
  entries: readonly Entry[],
  namespace: string | undefined,
  { maxBytes, redactor }: ResultContext,
): Promise<string[]> {
  const style = { namespace, redactor };
  const wanted = mostWantedFirst(entries, style);
  const hasDetails = ([{ readDetails, parts }]: Entry): boolean => Boolean(readDetails ?? parts?.length);
  const room = maxBytes - LEFT_OUT_BYTES;
  const headRoom = entries.some(hasDetails) ? room * (1 - DETAILS_SHARE) : room;
  const heads = fitLines(headsOf(wanted, style), headRoom);
  const shown = new Map(wanted.slice(0, heads.length).map((entry, index) => [entry, heads.slice(index, index + 1)]));

  const withDetails = [...shown.keys()].filter(hasDetails);
  const detailed = withDetails.slice(0, MOST_DETAILED);
  const details = await mapInParallel(detailed, ([change]) => detailsOf(change, style));
  const sizes = details.map((lines) => byteLength(lines.join('\n')) + 1);
  const shares = fairShares(sizes, room - byteLength(heads.join('\n')));
  for (const [index, entry] of detailed.entries())
    shown.get(entry)?.push(...fitDetails(details[index] ?? [], shares[index] ?? 0));

  const lines = entries.flatMap((entry) => shown.get(entry) ?? []);
  if (heads.length < wanted.length) lines.push(leftOutLine(wanted.slice(heads.length)));
  const undetailed = withDetails.length - detailed.length;
  if (undetailed > 0) lines.push(`[${plural(undetailed, 'change')} shown without details: narrow with kind or name.]`);
  return lines;
}
