// A BM25+ index of our own. Search libraries build an object for each match, which is slow when a common word matches
// most passages. This one numbers the items, and adds up their scores in flat arrays. An item's number is its "slot".

/** How soon more occurrences of a term stop raising the score. */
const K1 = 1.2;
/** How much a long field lowers the score. */
const B = 0.7;
/** The least that a match counts, so that one in a long passage is still worth something. */
const DELTA = 0.5;
/** A posting says that a term occurs in an item. It is one number: slot × COUNT_RANGE + how often the term occurs. */
const COUNT_BITS = 6;
const COUNT_RANGE = 2 ** COUNT_BITS;
const MAX_COUNT = COUNT_RANGE - 1;
/** Stands in place of the length of a removed item. */
const REMOVED = -1;

/** Each slot's score in one search. */
class Scores {
  readonly #sums: Float64Array;
  readonly #matchedTerms: Uint32Array;
  readonly #lastTerm: Uint32Array;
  #term = 0;

  constructor(slots: number) {
    this.#sums = new Float64Array(slots);
    this.#matchedTerms = new Uint32Array(slots);
    this.#lastTerm = new Uint32Array(slots);
  }

  nextTerm(): void {
    this.#term++;
  }

  add(slot: number, score: number): void {
    this.#sums[slot] = (this.#sums[slot] ?? 0) + score;
    if (this.#lastTerm[slot] !== this.#term) this.#matchedTerms[slot] = (this.#matchedTerms[slot] ?? 0) + 1;
    this.#lastTerm[slot] = this.#term;
  }

  best(limit: number): { slot: number; score: number }[] {
    const best: { slot: number; score: number }[] = [];
    let toBeat = 0;
    for (let slot = 0; slot < this.#sums.length; slot++) {
      const score = (this.#sums[slot] ?? 0) * (this.#matchedTerms[slot] ?? 0);
      if (score <= toBeat) continue;
      best.push({ slot, score });
      best.sort((a, b) => b.score - a.score);
      if (best.length > limit) best.pop();
      toBeat = best[limit - 1]?.score ?? 0;
    }
    return best;
  }
}

/** The index of one field, over all items. */
class FieldIndex {
  readonly postings = new Map<string, number[]>();
  readonly #lengths: number[] = [];
  #totalLength = 0;
  #isCompact = true;

  add(slot: number, terms: readonly string[]): void {
    this.#lengths[slot] = terms.length;
    this.#totalLength += terms.length;
    for (const term of terms) {
      const list = this.postings.get(term);
      if (!list) {
        this.postings.set(term, [slot * COUNT_RANGE + 1]);
        continue;
      }
      // If this item has had the term before, its posting is the last in the list.
      const last = list[list.length - 1] ?? 0;
      if (last >> COUNT_BITS !== slot) list.push(slot * COUNT_RANGE + 1);
      else if (last % COUNT_RANGE < MAX_COUNT) list[list.length - 1] = last + 1;
    }
  }

  /** Its postings stay until the next `compact`. */
  remove(slot: number): void {
    this.#totalLength -= this.#lengths[slot] ?? 0;
    this.#lengths[slot] = REMOVED;
    this.#isCompact = false;
  }

  compact(): void {
    for (const term of this.postings.keys()) {
      const live = this.#livePostings(term);
      if (live.length > 0) this.postings.set(term, live);
      else this.postings.delete(term);
    }
    this.#isCompact = true;
  }

  score(term: string, items: number, weight: number, scores: Scores): void {
    const live = this.#isCompact ? (this.postings.get(term) ?? []) : this.#livePostings(term);
    const weightedIdf = weight * Math.log(1 + (items - live.length + 0.5) / (live.length + 0.5));
    const perTermOfLength = (B * items) / this.#totalLength;
    for (const posting of live) {
      const slot = posting >> COUNT_BITS;
      const count = posting % COUNT_RANGE;
      const damping = K1 * (1 - B + perTermOfLength * (this.#lengths[slot] ?? 0));
      scores.add(slot, weightedIdf * (DELTA + (count * (K1 + 1)) / (count + damping)));
    }
  }

  #livePostings(term: string): number[] {
    return this.postings.get(term)?.filter((posting) => this.#lengths[posting >> COUNT_BITS] !== REMOVED) ?? [];
  }
}

/** Ranks items by BM25+ in each of their fields, times the number of the query's terms that they hold. */
export class Bm25Index<Item> {
  readonly #fields: { field: FieldIndex; weight: number }[];
  readonly #items: (Item | undefined)[] = [];
  /** The slots of removed items whose postings are still there. */
  readonly #removed: number[] = [];
  /** Slots with no postings, which new items can take. */
  readonly #free: number[] = [];

  constructor(fieldWeights: readonly number[]) {
    this.#fields = fieldWeights.map((weight) => ({ field: new FieldIndex(), weight }));
  }

  get size(): number {
    return this.#items.length - this.#removed.length - this.#free.length;
  }

  /** Counts those of removed items too, until the next `compact`. */
  get distinctTerms(): number {
    return this.#fields.reduce((sum, { field }) => sum + field.postings.size, 0);
  }

  items(): Item[] {
    return this.#items.filter((item) => item !== undefined);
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
    this.#removed.push(slot);
    if (this.#removed.length > this.size) this.compact();
  }

  /** Gives back the memory of removed items. */
  compact(): void {
    if (this.#removed.length === 0) return;
    for (const { field } of this.#fields) field.compact();
    for (const slot of this.#removed) this.#free.push(slot);
    this.#removed.length = 0;
  }

  search(terms: readonly string[], limit: number): { item: Item; score: number }[] {
    const scores = new Scores(this.#items.length);
    for (const term of terms) {
      scores.nextTerm();
      for (const { field, weight } of this.#fields) field.score(term, this.size, weight, scores);
    }
    return scores.best(limit).map(({ slot, score }) => ({ item: this.#items[slot] as Item, score }));
  }
}
