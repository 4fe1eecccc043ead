export const DEFAULT_TOP_K = 5;
export const MAX_TOP_K = 20;

export interface Passage {
  text: string;
  title?: string | undefined;
  source?: string | undefined;
  score?: number | undefined;
}

export interface SearchResult {
  /** Best first. */
  passages: Passage[];
  /** Sentences on what may be missing from them. */
  notes: string[];
}

export interface CorpusCheck {
  /** In a few words. */
  state: string;
  /** Sentences on what is wrong. Any of them makes the check a warning. */
  notes: string[];
  /** Sentences that are no warning. */
  details?: string[];
}

export interface Corpus {
  /** Its folder or endpoint, safe to show. */
  readonly location: string;
  search(query: string, topK: number, signal: AbortSignal): Promise<SearchResult>;
  /** Searches once, and describes each step for the person who is setting the corpus up. */
  probe(query: string, topK: number, signal: AbortSignal): Promise<string>;
  /** For `doctor`. Throws if it cannot be searched. */
  check(signal: AbortSignal): Promise<CorpusCheck>;
  close(): void | Promise<void>;
}
