import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, whyUnreadable, writeStateFile } from '@bowline/kit';
import { formatJson, parseJsonDocument } from '../../objects/json.ts';
import { changeRecord, FORMAT_VERSION, type ChangeRecord, type Reversal } from './record.ts';

const MOST_SECRET_BYTES = 64 * 1024 * 1024;
const FILE_NAME = /^([a-z\d]{13})\.json$/;

export interface Unreadable {
  id: string;
  fault: string;
}

type HeldSecrets = Map<string, { reversals: (Reversal | undefined)[]; bytes: number }>;

/** The changes made from this machine, one file each. Secret values stay in this object, and end with it. */
export class ChangeStore {
  /** The name that goes with each change that is saved here. */
  readonly caller: string | undefined;
  readonly #folder: string;
  readonly #memoryEnds: string | undefined;
  readonly #secrets: HeldSecrets;

  /** `memoryEnds` says in words when this process ends. It is undefined if the process ends right after the call. */
  constructor(folder: string, memoryEnds: string | undefined, caller?: string, secrets: HeldSecrets = new Map()) {
    this.#folder = folder;
    this.#memoryEnds = memoryEnds;
    this.caller = caller;
    this.#secrets = secrets;
  }

  /** The same store, for one caller of a team. It still reads every change: `ChangeRights` says which they may see. */
  of(caller: string | undefined): ChangeStore {
    return new ChangeStore(this.#folder, this.#memoryEnds, caller, this.#secrets);
  }

  /**
   * Until when a new change that holds secret values could be undone. Undefined once the memory for such changes is
   * full, since an earlier one is never dropped to make room.
   */
  get secretUndoEnds(): string | undefined {
    const bytes = [...this.#secrets.values()].reduce((sum, held) => sum + held.bytes, 0);
    return bytes < MOST_SECRET_BYTES ? this.#memoryEnds : undefined;
  }

  async save(change: ChangeRecord, { keepsSecrets }: { keepsSecrets: boolean }): Promise<void> {
    const steps = change.steps.map((step) => (step.isSecret ? { ...step, reversal: undefined } : step));
    await writeStateFile(this.#pathOf(change.id), `${formatJson({ ...change, caller: this.caller, steps })}\n`);
    const reversals = change.steps.map((step) => (step.isSecret ? step.reversal : undefined));
    if (keepsSecrets && reversals.some(Boolean))
      this.#secrets.set(change.id, { reversals, bytes: formatJson(reversals).length });
  }

  async remove(id: string): Promise<void> {
    this.#secrets.delete(id);
    await rm(this.#pathOf(id), { force: true });
  }

  async *newestFirst(): AsyncGenerator<ChangeRecord | Unreadable> {
    const names = await readdir(this.#folder).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return [];
      throw error;
    });
    const ids = names.map((name) => FILE_NAME.exec(name)?.[1]).filter((id) => id !== undefined);
    for (const id of ids.sort().reverse()) {
      const change = await this.#read(id);
      if (change) yield change;
    }
  }

  async #read(id: string): Promise<ChangeRecord | Unreadable | undefined> {
    const path = this.#pathOf(id);
    const text = await readFile(path, 'utf8').catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw error;
    });
    if (text === undefined) return undefined;
    const data = parseJsonDocument(text);
    const { data: change } = changeRecord.safeParse(data);
    if (!change) return { id, fault: whyUnreadable(path, data, FORMAT_VERSION) };
    const held = this.#secrets.get(id)?.reversals ?? [];
    return {
      ...change,
      steps: change.steps.map((step, index) => ({ ...step, reversal: step.reversal ?? held[index] })),
    };
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${id}.json`);
  }
}
