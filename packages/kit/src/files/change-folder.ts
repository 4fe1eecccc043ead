// A folder with one JSON file for each change that a server has made. See docs/formats.md.
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { ifAbsent } from '../errors.ts';
import { jsonIn } from '../json.ts';
import { writeStateFile } from './atomic-write.ts';
import { whyUnreadable } from './unreadable.ts';

/** As `newChangeId` makes them. */
const FILE_NAME = /^([a-z\d]{13})\.json$/;

export class ChangeFolder<Change extends { id: string }> {
  readonly #folder: string;
  readonly #format: { schema: z.ZodType<Change>; version: number };

  /** `version` is the latest that the schema reads. */
  constructor(folder: string, format: { schema: z.ZodType<Change>; version: number }) {
    this.#folder = folder;
    this.#format = format;
  }

  async save(change: Change): Promise<void> {
    await writeStateFile(this.#pathOf(change.id), `${JSON.stringify(change, null, 2)}\n`);
  }

  remove(id: string): Promise<void> {
    return rm(this.#pathOf(id), { force: true });
  }

  /** The change with this ID. An ID is looked for among the files, and never made into a path. */
  async find(id: string): Promise<Change | undefined> {
    return (await this.#ids()).includes(id) ? this.#read(id) : undefined;
  }

  /** The newest change that is wanted. */
  async findLatest(isWanted: (change: Change) => boolean): Promise<Change | undefined> {
    for (const id of (await this.#ids()).sort().reverse()) {
      const change = await this.#read(id);
      if (isWanted(change)) return change;
    }
    return undefined;
  }

  async #ids(): Promise<string[]> {
    const names = await readdir(this.#folder).catch(ifAbsent([]));
    return names.flatMap((name) => FILE_NAME.exec(name)?.[1] ?? []);
  }

  async #read(id: string): Promise<Change> {
    const path = this.#pathOf(id);
    const data = jsonIn(await readFile(path));
    const { data: change } = this.#format.schema.safeParse(data);
    if (change?.id === id) return change;
    throw new Error(`${whyUnreadable(path, data, this.#format.version)}.`);
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${id}.json`);
  }
}
