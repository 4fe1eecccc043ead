import { REDACTED, replacePrivateKeys } from '@bowline/kit';
import MiniSearch from 'minisearch';
import type { Passage } from '../corpus.ts';
import { isMarkdown } from './files.ts';
import { splitDocument, type Section } from './sections.ts';
import { documentTerms, queryTerms } from './terms.ts';

interface Indexed extends Section {
  id: number;
  file: string;
  /** What it is about, beside its text: the file's name, its front matter and the headings above it. */
  topic: string;
}

/** Done before the split, since the middle of a key has no shape to tell it by. Lines keep their numbers. */
const withoutPrivateKeys = (document: string): string =>
  replacePrivateKeys(document, (key) => REDACTED + key.replace(/[^\r\n]+/g, ' '));

/** The passages of some files, ranked by BM25. */
export class PassageIndex {
  readonly #search = new MiniSearch<Indexed>({
    fields: ['topic', 'text'],
    tokenize: documentTerms,
    processTerm: (term) => term,
    searchOptions: { tokenize: queryTerms, boost: { topic: 2 } },
  });
  readonly #byFile = new Map<string, Indexed[]>();
  readonly #byId = new Map<number, Indexed>();
  #lastId = 0;

  get size(): number {
    return this.#byId.size;
  }

  add(file: string, document: string): void {
    const { sections, keywords } = splitDocument(withoutPrivateKeys(document), isMarkdown(file));
    const about = `${file.replace(/\.\w+$/, '')} ${keywords}`;
    const passages = sections.map(({ headings, line, text }) => {
      return { id: ++this.#lastId, file, headings, line, text, topic: `${about} ${headings.join(' ')}` };
    });
    this.#byFile.set(file, passages);
    for (const passage of passages) this.#byId.set(passage.id, passage);
    this.#search.addAll(passages);
  }

  remove(file: string): void {
    for (const passage of this.#byFile.get(file) ?? []) {
      this.#search.remove(passage);
      this.#byId.delete(passage.id);
    }
    this.#byFile.delete(file);
  }

  search(query: string, topK: number): Passage[] {
    return this.#search
      .search(query)
      .slice(0, topK)
      .flatMap(({ id, score }) => {
        const passage = this.#byId.get(id as number);
        if (!passage) return [];
        const { file, headings, line, text } = passage;
        return { title: headings.join(' > ') || file, source: `${file}:${line}`, score, text };
      });
  }
}
