// The stored changes: lines of JSON, in small files that are removed whole when they are too old or too many.
import { appendFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { byteLength, ifAbsent } from '@bowline/kit';
import { rememberedChange, type RememberedChange } from '../../objects/history/remembered-change.ts';
import { formatJson, parseJsonDocument, sameJson } from '../../objects/json.ts';
import { filesIn, HOUR_MS, PRIVATE_FILE, SUFFIXES } from './files.ts';

const LARGEST_SEGMENT_BYTES = 1024 * 1024;
const LARGEST_CHANGE_BYTES = 512 * 1024;
/** A segment has at most this share of the history's size and time, so that removing one loses little. */
const SEGMENT_SHARE = 1 / 16;

/** One answer holds at most so many changes, and so much of them. */
const MOST_READ = 2000;
const MOST_READ_BYTES = 16 * 1024 * 1024;

export interface Limits {
  bytes: number;
  ms: number;
}

function lineOf(change: RememberedChange, maxBytes: number): string {
  const whole = formatJson(change);
  if (byteLength(whole) <= maxBytes) return whole;
  const fields = change.fields.slice(0, 100).map(({ path }) => ({ path }));
  return formatJson({ ...change, fields, operations: undefined, object: undefined, isTooLarge: true });
}

/** Appends the changes of one run. It writes synchronously, so a change that was seen outlasts `kill -9`. */
export class ChangeLog {
  readonly #pathStart: string;
  readonly #limits: Limits;
  readonly #makeRoom: (bytes: number) => void;
  #segment = { number: 0, bytes: Infinity, startedAt: 0 };

  /** `makeRoom` is called before each new segment, with the size to which that may grow. */
  constructor(folder: string, runId: string, limits: Limits, makeRoom: (bytes: number) => void) {
    this.#pathStart = join(folder, runId);
    this.#limits = limits;
    this.#makeRoom = makeRoom;
  }

  /** Throws if it cannot be written. */
  append(change: RememberedChange): void {
    // A write that failed half-way has left a line with no end, so each line also begins with one.
    const line = `\n${lineOf(change, Math.min(LARGEST_CHANGE_BYTES, this.#limits.bytes / 4))}\n`;
    const bytes = byteLength(line);
    const segmentBytes = Math.min(LARGEST_SEGMENT_BYTES, this.#limits.bytes * SEGMENT_SHARE);
    const isOld = Date.now() - this.#segment.startedAt > Math.min(HOUR_MS, this.#limits.ms * SEGMENT_SHARE);
    if (isOld || this.#segment.bytes + bytes > segmentBytes) {
      this.#makeRoom(Math.max(segmentBytes, bytes));
      this.#segment = { number: this.#segment.number + 1, bytes: 0, startedAt: Date.now() };
    }
    const number = String(this.#segment.number).padStart(6, '0');
    appendFileSync(`${this.#pathStart}.${number}${SUFFIXES.changes}`, line, { mode: PRIVATE_FILE });
    this.#segment.bytes += bytes;
  }
}

export interface ChangeQuery {
  /** Undefined for all. Changes to the cluster as a whole are read for any. */
  namespace: string | undefined;
  /** In milliseconds. */
  since: number;
  isWanted?: (change: RememberedChange) => boolean;
}

export interface ReadChanges {
  /** Newest first. */
  changes: RememberedChange[];
  /** Set if there were too many: those from before this time were not read. */
  cutAt?: number | undefined;
}

/** Two processes may both have a change. One that found it only after a gap may have it under another ID. */
function withoutRepeats(changes: readonly RememberedChange[]): RememberedChange[] {
  const exact = changes.filter(({ notBefore }) => notBefore === undefined);
  const wasSeenLive = ({ uid, verb, fields, notBefore, seenAt }: RememberedChange): boolean =>
    notBefore !== undefined &&
    exact.some(
      (other) =>
        other.uid === uid &&
        other.verb === verb &&
        other.seenAt >= notBefore &&
        other.seenAt <= seenAt &&
        sameJson(other.fields, fields),
    );
  const byId = new Map(changes.filter((change) => !wasSeenLive(change)).map((change) => [change.id, change]));
  return [...byId.values()].sort((a, b) => b.seenAt - a.seenAt);
}

/** A torn line, or one of a later version, is passed over. */
export async function readChanges(folder: string, { namespace, since, isWanted }: ChangeQuery): Promise<ReadChanges> {
  // Looking for these is far quicker than parsing each line.
  const marks = namespace === undefined ? ['{'] : [`"namespace":${JSON.stringify(namespace)}`, '"namespace":""'];
  const changes: RememberedChange[] = [];
  let bytes = 0;
  for (const { path, modifiedAt } of filesIn(folder, SUFFIXES.changes)) {
    // A file's time may be a little behind the clock.
    if (modifiedAt < since - 2000) break;
    const content = await readFile(path).catch(ifAbsent(Buffer.alloc(0)));
    if (!marks.some((mark) => content.includes(mark))) continue;
    for (const line of content.toString().split('\n').reverse()) {
      if (!marks.some((mark) => line.includes(mark))) continue;
      const { data: change } = rememberedChange.safeParse(parseJsonDocument(line));
      if (!change || change.seenAt < since || isWanted?.(change) === false) continue;
      if (namespace !== undefined && ![namespace, ''].includes(change.namespace)) continue;
      if (changes.length >= MOST_READ || bytes > MOST_READ_BYTES)
        return { changes: withoutRepeats(changes), cutAt: change.seenAt };
      changes.push(change);
      bytes += line.length;
    }
  }
  return { changes: withoutRepeats(changes) };
}
