import type { Span } from './spans.ts';

/** Shorter values would turn up by chance, and where they were masked would give them away. */
const SHORTEST_KNOWN = 6;
/** Up to this many spellings, looking for each in turn is quicker than the index. */
const FEW = 48;
/** Each character shifts a hash by 5 bits, so 30 bits depend on the last six characters alone. */
const HASH_MASK = 2 ** (5 * SHORTEST_KNOWN) - 1;
const FILTER_BITS = 20;

const nextHash = (hash: number, code: number): number => ((hash << 5) ^ code) & HASH_MASK;
const filterSlot = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - FILTER_BITS);

/**
 * Inside a longer text, a value's base64 depends on its offset modulo three. For each offset, this gives the characters
 * that do not also depend on the text around the value.
 */
function base64Cores(secret: Buffer): string[] {
  return [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), secret]).toString('base64');
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + secret.length) * 4) / 3));
  });
}

function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const base64 = [bytes.toString('base64'), ...base64Cores(bytes)];
  const spellings = new Set([
    secret,
    JSON.stringify(secret).slice(1, -1),
    // Between single quotes: in YAML and SQL, in a shell's trace, and in Python.
    secret.replaceAll("'", "''"),
    secret.replaceAll("'", "'\\''"),
    secret.replaceAll(/['\\]/g, '\\$&'),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ '': secret }).toString().slice(1),
    bytes.toString('hex'),
    bytes.toString('hex').toUpperCase(),
    ...base64,
    ...base64.map((text) => text.replaceAll('+', '-').replaceAll('/', '_')),
  ]);
  return [...spellings];
}

/** A spelling, filed under the hash of six of its characters, which end at `offset`. */
interface Entry {
  spelling: string;
  hash: number;
  offset: number;
}

/**
 * Values that are known to be secret, in each of their spellings. Past its limit it forgets those that it was told of
 * longest ago. Neither adding a value nor searching a text gets slower as it fills.
 */
export class KnownValues {
  readonly #mostValues: number;
  readonly #entriesByValue = new Map<string, Entry[]>();
  readonly #entriesByHash = new Map<number, Entry[]>();
  /** Counts the hashes in each slot. It rules out most places in a text without a look-up in the map. */
  #filter: Uint16Array | undefined;
  #spellings = 0;
  /** The length of the shortest spelling that it was ever given. Most values of an object are shorter than a token. */
  #shortest = Infinity;

  constructor(mostValues = Infinity) {
    this.#mostValues = mostValues;
  }

  /** Whether it knows no value. */
  get isEmpty(): boolean {
    return this.#spellings === 0;
  }

  /** Learns a value, or marks a known one as the most recent. One that is too short or too long is ignored. */
  add(value: string | undefined): void {
    // A header's value is a secret without its scheme too.
    const secret = value?.trim().replace(/^(?:Bearer|Basic|Token|ApiKey) +/i, '');
    if (secret === undefined || secret.length < SHORTEST_KNOWN) return;

    const known = this.#entriesByValue.get(secret);
    if (known) this.#entriesByValue.delete(secret);
    this.#entriesByValue.set(secret, known ?? spellingsOf(secret).map((spelling) => this.#file(spelling)));

    while (this.#entriesByValue.size > this.#mostValues) this.#forgetOldest();
  }

  /** Whether a line is, or holds, one line of a value that has several. */
  holdsLineOfValue(line: string): boolean {
    const values = [...this.#entriesByValue.keys()].filter((value) => value.includes('\n'));
    const parts = values.flatMap((value) => value.split('\n')).map((part) => part.trim());
    return parts.some((part) =>
      part.length < SHORTEST_KNOWN ? part !== '' && line.trim() === part : line.includes(part),
    );
  }

  /** Adds to `found` each place where the text holds one of the values. */
  findIn(text: string, found: Span[]): void {
    if (this.isEmpty || text.length < this.#shortest) return;
    if (this.#spellings <= FEW) this.#findEach(text, found);
    else this.#findByHash(text, found);
  }

  #findEach(text: string, found: Span[]): void {
    for (const entries of this.#entriesByValue.values()) {
      for (const { spelling } of entries) {
        for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + spelling.length))
          found.push({ start: at, end: at + spelling.length });
      }
    }
  }

  #findByHash(text: string, found: Span[]): void {
    const filter = (this.#filter ??= this.#buildFilter());
    let hash = 0;
    for (let at = 0; at < text.length; at++) {
      hash = nextHash(hash, text.charCodeAt(at));
      if (filter[filterSlot(hash)] === 0) continue;
      for (const { spelling, offset } of this.#entriesByHash.get(hash) ?? []) {
        const start = at - offset;
        if (start >= 0 && text.startsWith(spelling, start)) found.push({ start, end: start + spelling.length });
      }
    }
  }

  #buildFilter(): Uint16Array {
    this.#filter = new Uint16Array(2 ** FILTER_BITS);
    for (const hash of this.#entriesByHash.keys()) this.#count(hash, 1);
    return this.#filter;
  }

  #count(hash: number, change: number): void {
    const slot = filterSlot(hash);
    if (this.#filter) this.#filter[slot] = (this.#filter[slot] ?? 0) + change;
  }

  /**
   * Indexes a spelling by those six of its characters that the fewest others use, since many start alike, as with
   * `postgres://`.
   */
  #file(spelling: string): Entry {
    const entry = { spelling, hash: 0, offset: 0 };
    let fewest = Infinity;
    let hash = 0;
    for (let at = 0; at < spelling.length && fewest > 0; at++) {
      hash = nextHash(hash, spelling.charCodeAt(at));
      const count = this.#entriesByHash.get(hash)?.length ?? 0;
      if (at < SHORTEST_KNOWN - 1 || count >= fewest) continue;
      fewest = count;
      entry.hash = hash;
      entry.offset = at;
    }
    const sharing = this.#entriesByHash.get(entry.hash);
    if (sharing) {
      sharing.push(entry);
    } else {
      this.#entriesByHash.set(entry.hash, [entry]);
      this.#count(entry.hash, 1);
    }
    this.#spellings++;
    this.#shortest = Math.min(this.#shortest, spelling.length);
    return entry;
  }

  #forgetOldest(): void {
    const [oldest] = this.#entriesByValue;
    if (!oldest) return;
    const [value, entries] = oldest;
    this.#entriesByValue.delete(value);
    this.#spellings -= entries.length;
    for (const entry of entries) {
      const sharing = this.#entriesByHash.get(entry.hash) ?? [];
      sharing.splice(sharing.indexOf(entry), 1);
      if (sharing.length > 0) continue;
      this.#entriesByHash.delete(entry.hash);
      this.#count(entry.hash, -1);
    }
  }
}
