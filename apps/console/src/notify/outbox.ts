// What has been posted, and what is still to be. See docs/formats.md.
import { readFile } from 'node:fs/promises';
import { codeOf, jsonIn, messageOf, writeStateFile } from '@bowline/kit';
import { z } from 'zod';

const VERSION = 1;
const MOST_KEPT = 2000;

const delivery = z.object({
  /** What it is about. Nothing is posted twice under one key. */
  key: z.string(),
  /** The name of the variable that holds the URL. */
  target: z.string(),
  incident: z.string().optional(),
  /** It is dropped if this question ends before its turn. */
  question: z.string().optional(),
  /** Kept only until it is over. */
  text: z.string().optional(),
  state: z.enum(['queued', 'sending', 'sent', 'failed', 'dropped']),
  tries: z.number(),
  /** In milliseconds since 1970. */
  not_before: z.number(),
  problem: z.string().optional(),
});

const outboxFile = z.object({ version: z.literal(VERSION), deliveries: z.array(delivery) });

export type Delivery = z.output<typeof delivery>;

export class Outbox {
  readonly #path: string;
  readonly #warn: (message: string) => void;
  /** Oldest first. */
  readonly #deliveries = new Map<string, Delivery>();
  #lastWrite: Promise<void> = Promise.resolve();
  #hasChanged = false;
  #mayWrite = true;

  constructor(path: string, warn: (message: string) => void) {
    this.#path = path;
    this.#warn = warn;
  }

  async load(): Promise<void> {
    const bytes = await readFile(this.#path).catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') throw error;
    });
    if (!bytes) return;
    const stored = outboxFile.safeParse(jsonIn(bytes)).data;
    for (const one of stored?.deliveries ?? []) this.add(one);
    if (stored) return;
    this.#mayWrite = false;
    this.#warn(
      `${this.#path} is damaged, or of a later release. Until it is removed, a restart may repeat notifications.`,
    );
  }

  all(): Delivery[] {
    return [...this.#deliveries.values()];
  }

  /** False if this target has that key already. One that was dropped has told nobody, and so gives way. */
  add(one: Delivery): boolean {
    const id = `${one.target} ${one.key}`;
    const known = this.#deliveries.get(id);
    if (known && known.state !== 'dropped') return false;
    this.#deliveries.delete(id);
    this.#deliveries.set(id, one);
    const [oldest] = this.#deliveries.keys();
    if (oldest !== undefined && this.#deliveries.size > MOST_KEPT) this.#deliveries.delete(oldest);
    return true;
  }

  /** It never throws: a full disk must not keep anyone from being told. */
  save(): Promise<void> {
    this.#hasChanged = true;
    this.#lastWrite = this.#lastWrite.then(async () => {
      if (!this.#hasChanged || !this.#mayWrite) return;
      this.#hasChanged = false;
      const content = JSON.stringify({ version: VERSION, deliveries: this.all() });
      await writeStateFile(this.#path, content).catch((error: unknown) => {
        this.#warn(`Notifications cannot be stored, so a restart may repeat one: ${messageOf(error)}`);
      });
    });
    return this.#lastWrite;
  }
}
