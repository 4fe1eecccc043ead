// The last known version of each watched object. A copy on disk lets the next run see what changed in between.
import { appendFileSync, closeSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { byteLength, ifAbsent } from '@bowline/kit';
import { z } from 'zod';
import { storedObject, type KeptObject } from '../../objects/history/kept-object.ts';
import { HISTORY_VERSION } from '../../objects/history/remembered-change.ts';
import { parseJsonDocument } from '../../objects/json.ts';
import { PRIVATE_FILE } from './files.ts';

export const MOST_KEPT_MEGABYTES = 96;

/** The last line of a key counts. One with no object says that it is gone. */
const objectLine = z.object({ v: z.literal(HISTORY_VERSION), key: z.string(), object: storedObject.optional() });

/** `kind` is as `fullNameOf` gives it. */
export const objectKey = (kind: string, namespace: string | undefined, name: string): string =>
  `${kind}/${namespace ?? ''}/${name}`;

function lineOf(key: string, kept: KeptObject | undefined): string {
  const object = kept && { uid: kept.uid, lastWrite: kept.lastWrite, text: kept.text };
  return `${JSON.stringify({ v: HISTORY_VERSION, key, object })}\n`;
}

export class LastVersions {
  readonly #objects = new Map<string, KeptObject>();
  readonly #path: string;
  readonly #maxBytes: number;
  #characters = 0;
  /** The file's size. Undefined if it has to be written anew. */
  #fileBytes: number | undefined;
  /** The size at which it is written anew, without the lines that later ones have replaced. */
  #rewriteAt = 0;

  constructor(path: string, maxBytes: number) {
    this.#path = path;
    this.#maxBytes = maxBytes;
  }

  /** How much the file may still grow. */
  get reservedBytes(): number {
    return Math.max(this.#rewriteAt - (this.#fileBytes ?? 0), 0);
  }

  get(key: string): KeptObject | undefined {
    return this.#objects.get(key);
  }

  keys(): string[] {
    return [...this.#objects.keys()];
  }

  /** Takes over the objects of an earlier run's file. */
  async load(path: string): Promise<void> {
    const file = await open(path).catch(ifAbsent(undefined));
    for await (const line of file?.readLines() ?? []) {
      const { data } = objectLine.safeParse(parseJsonDocument(line));
      if (data) this.set(data.key, data.object);
    }
  }

  /** Undefined removes the object. False if there is no room for it, after which it is not known either. */
  set(key: string, wanted: KeptObject | undefined): boolean {
    const earlier = this.#objects.get(key);
    this.#characters -= earlier?.text.length ?? 0;
    const hasRoom = this.#characters + (wanted?.text.length ?? 0) <= MOST_KEPT_MEGABYTES * 1024 * 1024;
    const kept = hasRoom ? wanted : undefined;
    if (kept) this.#objects.set(key, kept);
    else this.#objects.delete(key);
    this.#characters += kept?.text.length ?? 0;
    const isSameOnDisk =
      earlier?.text === kept?.text && earlier?.uid === kept?.uid && earlier?.lastWrite === kept?.lastWrite;
    if (!isSameOnDisk) this.#append(lineOf(key, kept));
    return hasRoom;
  }

  /** Writes the file anew if it is behind or gone, or with `force`. Throws if that fails. */
  save(force = false): void {
    const size = statSync(this.#path, { throwIfNoEntry: false })?.size;
    if (!force && size !== undefined && size === this.#fileBytes) return;
    this.#fileBytes = undefined;
    const draft = `${this.#path}.tmp`;
    try {
      const bytes = this.#writeAll(draft);
      renameSync(draft, this.#path);
      this.#fileBytes = bytes;
      this.#rewriteAt = Math.min(2 * bytes + this.#maxBytes / 8, this.#maxBytes);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  /** Objects that do not fit are left out. The next run then cannot say how they changed, and claims nothing. */
  #writeAll(path: string): number {
    const file = openSync(path, 'w', PRIVATE_FILE);
    let bytes = 0;
    try {
      for (const [key, kept] of this.#objects) {
        const line = lineOf(key, kept);
        if (bytes + byteLength(line) > this.#maxBytes / 2) continue;
        writeFileSync(file, line);
        bytes += byteLength(line);
      }
    } finally {
      closeSync(file);
    }
    return bytes;
  }

  #append(line: string): void {
    if (this.#fileBytes === undefined) return;
    try {
      if (this.#fileBytes + byteLength(line) > this.#rewriteAt) return this.save(true);
      appendFileSync(this.#path, line, { mode: PRIVATE_FILE });
      this.#fileBytes += byteLength(line);
    } catch {
      // The next `save` makes up for it.
      this.#fileBytes = undefined;
    }
  }
}
