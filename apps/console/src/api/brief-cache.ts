const MOST_KEPT = 50;

/** Keeps each answer, or failure, for a short time after it came. Requests that overlap share one load. */
export class BriefCache<Value> {
  readonly #lifeMs: number;
  readonly #entries = new Map<string, { value: Promise<Value>; expiresAt: number }>();

  constructor(lifeMs: number) {
    this.#lifeMs = lifeMs;
  }

  get(key: string, load: () => Promise<Value>): Promise<Value> {
    for (const [other, { expiresAt }] of this.#entries) {
      if (expiresAt <= Date.now()) this.#entries.delete(other);
    }
    const known = this.#entries.get(key);
    if (known) return known.value;

    const entry = { value: load(), expiresAt: Infinity };
    const startLife = (): void => {
      entry.expiresAt = Date.now() + this.#lifeMs;
    };
    entry.value.then(startLife, startLife);
    this.#entries.set(key, entry);
    const [oldest] = this.#entries.keys();
    if (oldest !== undefined && this.#entries.size > MOST_KEPT) this.#entries.delete(oldest);
    return entry.value;
  }

  clear(): void {
    this.#entries.clear();
  }
}
