import { createHash } from 'node:crypto';
import { readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, stateDirectory, writeAtomically, type Environment } from '@bowline/kit';
import { forEachWithPauses } from '../../pauses.ts';
import { decodeVector, encodeVector } from './vector-file.ts';
import { isNearlySame, type Vector } from './vector.ts';

const DAY_MS = 24 * 3600 * 1000;
const KEPT_UNUSED_MS = 90 * DAY_MS;

/** The model's vector of this text tells it apart from another model of the same name. Part of the stored format. */
export const REFERENCE_TEXT = 'The disk of the database server is almost full.';

export const keyOf = (...parts: (string | number)[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex');

/**
 * Vectors on disk, one to a file. A file is written whole and never changed, so processes share the cache with no lock.
 * No method throws: without its cache, a search only takes longer.
 */
export class VectorCache {
  readonly #folder: string;
  #hasGrown = false;
  /** A sentence on why the last vector could not be stored. */
  fault: string | undefined;

  constructor(env: Environment) {
    this.#folder = join(stateDirectory(env), 'rag', 'vectors');
  }

  /**
   * The ID under which a model's vectors are stored. A name is not enough: llama.cpp serves whatever it has loaded
   * under any name, and a pull can replace a model of Ollama. So each model that has had the name leaves its vector of
   * `REFERENCE_TEXT` in a numbered place, and the ID is made from the one that matches.
   */
  async modelId(name: string, reference: Vector): Promise<string> {
    for (let place = 0; ; place++) {
      const entry = keyOf(name, place);
      if (!this.read(entry)) await this.write(entry, reference);
      // Read again, since another process may have been first.
      const stored = this.read(entry) ?? reference;
      if (isNearlySame(stored, reference)) return keyOf(name, encodeVector(entry, stored).toString('hex'));
    }
  }

  /** Removes a damaged file, so that it can be written again. */
  read(key: string): Vector | undefined {
    const path = this.#pathOf(key);
    let vector: Vector | undefined;
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      vector = decodeVector(key, readFileSync(path));
      // The file's time says when it was last used, to the day.
      const now = new Date();
      if (!vector) rmSync(path);
      else if (now.getTime() - stats.mtimeMs > DAY_MS) utimesSync(path, now, now);
    } catch {
      // The file has just been removed, or the cache is read-only. The next write reports what lasts.
    }
    return vector;
  }

  async write(key: string, vector: Vector): Promise<void> {
    const path = this.#pathOf(key);
    try {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeAtomically(path, encodeVector(key, vector), { mode: 0o600, keepExisting: true });
      this.#hasGrown = true;
      this.fault = undefined;
    } catch (error) {
      this.fault = `Vectors cannot be cached, so each start sends the folder again: ${messageOf(error)}.`;
    }
  }

  /** Removes the files that have long been unused, if any were added since the last time. */
  async prune(): Promise<void> {
    if (!this.#hasGrown) return;
    this.#hasGrown = false;
    const oldest = Date.now() - KEPT_UNUSED_MS;
    const names = await readdir(this.#folder, { recursive: true }).catch(() => []);
    await forEachWithPauses(names, (name) => {
      const path = join(this.#folder, name);
      try {
        const stats = statSync(path);
        if (stats.isFile() && stats.mtimeMs < oldest) rmSync(path);
      } catch {
        // Another process was first.
      }
    });
  }

  #pathOf(key: string): string {
    return join(this.#folder, key.slice(0, 2), key.slice(2));
  }
}
