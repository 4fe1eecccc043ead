// Search libraries build an object for each match, and common words match most passages. This adds into flat arrays.

/** BM25's k1 and b, and BM25+'s δ, which keeps a match in a long passage worth something. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.7;
const FLOOR = 0.5;
/** A posting is one number: slot × COUNTS + how often the term occurs there. */
const COUNT_BITS = 6;
const COUNTS = 2 ** COUNT_BITS;
const REMOVED = -1;

/** What each slot has earned in one search. */
class Tally {
  readonly #sums: Float64Array;
  readonly #matched: Uint32Array;
  readonly #lastTerm: Uint32Array;
  #term = 0;

  constructor(slots: number) {
    this.#sums = new Float64Array(slots);
    this.#matched = new Uint32Array(slots);
    this.#lastTerm = new Uint32Array(slots);
  }

  nextTerm(): void {
    this.#term++;
  }

  add(slot: number, score: number): void {
    this.#sums[slot] = (this.#sums[slot] ?? 0) + score;
    if (this.#lastTerm[slot] !== this.#term) this.#matched[slot] = (this.#matched[slot] ?? 0) + 1;
    this.#lastTerm[slot] = this.#term;
  }

  best(most: number): { slot: number; score: number }[] {
    const best: { slot: number; score: number }[] = [];
    for (let slot = 0, toBeat = 0; slot < this.#sums.length; slot++) {
      const score = (this.#sums[slot] ?? 0) * (this.#matched[slot] ?? 0);
      if (score <= toBeat) continue;
      best.push({ slot, score });
      best.sort((a, b) => b.score - a.score).splice(most);
      toBeat = best[most - 1]?.score ?? 0;
    }
    return best;
  }
}

/** One field of all items, each of which has a slot. */
class Field {
  readonly postings = new Map<string, number[]>();
  readonly #lengths: number[] = [];
  #totalLength = 0;
  #isSwept = true;

  add(slot: number, terms: readonly string[]): void {
    this.#lengths[slot] = terms.length;
    this.#totalLength += terms.length;
    for (const term of terms) {
      const list = this.postings.get(term);
      const last = list?.[list.length - 1] ?? 0;
      if (!list) this.postings.set(term, [slot * COUNTS + 1]);
      else if (last >> COUNT_BITS !== slot) list.push(slot * COUNTS + 1);
      else if (last % COUNTS < COUNTS - 1) list[list.length - 1] = last + 1;
    }
  }

  /** Its postings stay until the next `sweep`. */
  remove(slot: number): void {
    this.#totalLength -= this.#lengths[slot] ?? 0;
    this.#lengths[slot] = REMOVED;
    this.#isSwept = false;
  }

  sweep(): void {
    for (const term of this.postings.keys()) {
      const live = this.#live(term);
      if (live.length > 0) this.postings.set(term, live);
      else this.postings.delete(term);
    }
    this.#isSwept = true;
  }

  score(term: string, items: number, weight: number, tally: Tally): void {
    const live = this.#isSwept ? (this.postings.get(term) ?? []) : this.#live(term);
    const worth = weight * Math.log(1 + (items - live.length + 0.5) / (live.length + 0.5));
    const perTerm = (LENGTH_WEIGHT * items) / this.#totalLength;
    for (const posting of live) {
      const slot = posting >> COUNT_BITS;
      const count = posting % COUNTS;
      const damping = SATURATION * (1 - LENGTH_WEIGHT + perTerm * (this.#lengths[slot] ?? 0));
      tally.add(slot, worth * (FLOOR + (count * (SATURATION + 1)) / (count + damping)));
    }
  }

  #live(term: string): number[] {
    return this.postings.get(term)?.filter((posting) => this.#lengths[posting >> COUNT_BITS] !== REMOVED) ?? [];
  }
}

/** Ranks items by BM25+ in each of their fields, times the number of the query's terms that they hold. */
export class Bm25Index<Item> {
  readonly #fields: { field: Field; weight: number }[];
  readonly #items: (Item | undefined)[] = [];
  /** Slots that still have postings, and those that have none. */
  readonly #removed: number[] = [];
  readonly #free: number[] = [];

  constructor(fieldWeights: readonly number[]) {
    this.#fields = fieldWeights.map((weight) => ({ field: new Field(), weight }));
  }

  get size(): number {
    return this.#items.length - this.#removed.length - this.#free.length;
  }

  /** Counts those of removed items too, until the next `sweep`. */
  get distinctTerms(): number {
    return this.#fields.reduce((sum, { field }) => sum + field.postings.size, 0);
  }

  /** Takes the terms of each field, and gives the slot by which to remove the item. */
  add(item: Item, terms: readonly (readonly string[])[]): number {
    const slot = this.#free.pop() ?? this.#items.length;
    this.#items[slot] = item;
    this.#fields.forEach(({ field }, index) => field.add(slot, terms[index] ?? []));
    return slot;
  }

  remove(slot: number): void {
    this.#items[slot] = undefined;
    for (const { field } of this.#fields) field.remove(slot);
    if (this.#removed.push(slot) > this.size) this.sweep();
  }

  /** Gives back the memory of removed items. */
  sweep(): void {
    if (this.#removed.length === 0) return;
    for (const { field } of this.#fields) field.sweep();
    for (const slot of this.#removed.splice(0)) this.#free.push(slot);
  }

  search(terms: readonly string[], most: number): { item: Item; score: number }[] {
    const tally = new Tally(this.#items.length);
    for (const term of terms) {
      tally.nextTerm();
      for (const { field, weight } of this.#fields) field.score(term, this.size, weight, tally);
    }
    return tally.best(most).map(({ slot, score }) => ({ item: this.#items[slot] as Item, score }));
  }
}
