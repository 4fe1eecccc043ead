/** Up to here, looking for each in turn is quicker than an index. */
const FEW = 200;

/** Narrows many spellings to those that a text may hold, in a time that depends on the text alone. */
export class Spellings {
  readonly #all: string[];
  readonly #width: number;
  /** Each spelling, under one of its stretches of that width. */
  readonly #index = new Map<string, string[]>();

  constructor(spellings: Iterable<string>) {
    this.#all = longestFirst(new Set(spellings));
    this.#width = this.#all.at(-1)?.length ?? 0;
    if (this.#all.length <= FEW) return;
    for (const spelling of this.#all) {
      const stretch = this.#rarestStretch(spelling);
      if (!this.#index.get(stretch)?.push(spelling)) this.#index.set(stretch, [spelling]);
    }
  }

  candidatesIn(text: string): readonly string[] {
    if (text.length < this.#width) return [];
    if (this.#all.length <= FEW) return this.#all;
    const found = new Set<string[]>();
    for (let at = 0; at + this.#width <= text.length; at++) {
      const group = this.#index.get(text.slice(at, at + this.#width));
      if (group) found.add(group);
    }
    return longestFirst([...found].flat());
  }

  #rarestStretch(spelling: string): string {
    let [rarest, least] = ['', Infinity];
    for (let at = 0; at + this.#width <= spelling.length && least > 0; at++) {
      const stretch = spelling.slice(at, at + this.#width);
      const count = this.#index.get(stretch)?.length ?? 0;
      if (count < least) [rarest, least] = [stretch, count];
    }
    return rarest;
  }
}

function longestFirst(spellings: Iterable<string>): string[] {
  return [...spellings].sort((a, b) => b.length - a.length);
}
