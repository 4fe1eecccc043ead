// The silences that were made from this machine, one file each. See docs/formats.md.
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, isJsonObject, writeStateFile } from '@bowline/kit';
import { jsonOf } from '@bowline/kit/http';
import { z } from 'zod';

export const FORMAT_VERSION = 1;
const FILE_NAME = /^([a-z\d]{13})\.json$/;

const silenceRecord = z.object({
  version: z.literal(FORMAT_VERSION),
  id: z.string(),
  time: z.iso.datetime(),
  alertmanager: z.string(),
  /** Alertmanager's own ID, once it has answered. */
  silenceId: z.string().optional(),
  endsAt: z.iso.datetime(),
  isUndone: z.boolean(),
});

export type SilenceRecord = z.output<typeof silenceRecord>;

export class SilenceStore {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  save(record: SilenceRecord): Promise<void> {
    return writeStateFile(this.#pathOf(record.id), `${JSON.stringify(record, null, 2)}\n`);
  }

  remove(id: string): Promise<void> {
    return rm(this.#pathOf(id), { force: true });
  }

  /** The record with this ID. An ID is looked for among the files, and never made into a path. */
  async find(id: string): Promise<SilenceRecord | undefined> {
    return (await this.#ids()).includes(id) ? this.#read(id) : undefined;
  }

  /** The newest silence in this Alertmanager that has neither run out nor been undone. */
  async latest(alertmanager: string): Promise<SilenceRecord | undefined> {
    for (const id of (await this.#ids()).sort().reverse()) {
      const record = await this.#read(id);
      const isInForce = !record.isUndone && Date.parse(record.endsAt) > Date.now();
      if (isInForce && record.alertmanager === alertmanager) return record;
    }
    return undefined;
  }

  async #ids(): Promise<string[]> {
    try {
      return (await readdir(this.#folder)).flatMap((name) => FILE_NAME.exec(name)?.[1] ?? []);
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return [];
      throw error;
    }
  }

  async #read(id: string): Promise<SilenceRecord> {
    const path = this.#pathOf(id);
    const data = jsonOf({ body: await readFile(path) });
    const { data: record } = silenceRecord.safeParse(data);
    if (record?.id === id) return record;
    const isNewer = isJsonObject(data) && Number(data.version) > FORMAT_VERSION;
    throw new Error(`${path} ${isNewer ? 'was written by a later release of Bowline' : 'is damaged'}.`);
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${id}.json`);
  }
}
