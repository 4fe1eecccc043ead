import type { Passage } from '../corpus.ts';
import { Bm25Index } from './bm25.ts';
import type { Outline } from './outline.ts';
import { sectionsOf, type Section } from './sections.ts';
import { documentTerms, queryTerms } from './terms.ts';

/** A passage has two fields. Its topic (the file's name, front matter and headings) counts double; its text, once. */
const FIELD_WEIGHTS = [2, 1];
/** Logs and dumps, in which each line has IDs of its own, would fill the memory long before the limit in bytes. */
const LIMITS = { terms: 3_000_000, passages: 1_000_000 };
const MAX_KEYWORDS_LENGTH = 1000;

export interface IndexedPassage {
  file: string;
  section: Section;
}

export interface Match {
  item: IndexedPassage;
  score: number;
}

export const withoutExtension = (file: string): string => file.replace(/\.\w+$/, '');

export function citedPassage({ item: { file, section }, score }: Match): Passage {
  const { headings, line, text } = section;
  return { title: headings.join(' > ') || file, source: `${file}:${line}`, score, text };
}

/** The passages of some files. */
export class PassageIndex {
  readonly #ranking = new Bm25Index<IndexedPassage>(FIELD_WEIGHTS);
  readonly #slots = new Map<string, number[]>();
  #passages: IndexedPassage[] | undefined;

  /** All of them. It is the same array until a file is added or removed. */
  get passages(): readonly IndexedPassage[] {
    this.#passages ??= this.#ranking.items();
    return this.#passages;
  }

  get documents(): number {
    return this.#slots.size;
  }

  get size(): number {
    return this.#ranking.size;
  }

  /** The limit that it has passed, if any. */
  exceededLimit({ terms, passages } = LIMITS): string | undefined {
    if (this.size > passages) return `${passages} passages`;
    if (this.#ranking.distinctTerms > terms) this.#ranking.compact();
    return this.#ranking.distinctTerms > terms ? `${terms} different words, as logs and dumps do` : undefined;
  }

  add(file: string, outline: Outline): void {
    const keywords = outline.keywords?.slice(0, MAX_KEYWORDS_LENGTH) ?? '';
    const fileTerms = documentTerms(`${withoutExtension(file)} ${keywords}`);
    const slots = sectionsOf(outline).map((section) => {
      const topic = fileTerms.concat(documentTerms(section.headings.join(' ')));
      return this.#ranking.add({ file, section }, [topic, documentTerms(section.text)]);
    });
    this.#slots.set(file, slots);
    this.#passages = undefined;
  }

  remove(file: string): void {
    for (const slot of this.#slots.get(file) ?? []) this.#ranking.remove(slot);
    this.#slots.delete(file);
    this.#passages = undefined;
  }

  search(query: string, topK: number): Match[] {
    return this.#ranking.search(queryTerms(query), topK);
  }
}
