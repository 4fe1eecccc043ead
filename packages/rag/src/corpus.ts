export const USUAL_PASSAGES = 5;
export const MOST_PASSAGES = 20;

export interface Passage {
  text: string;
  title?: string | undefined;
  source?: string | undefined;
  score?: number | undefined;
}

export interface Found {
  /** Best first. */
  passages: Passage[];
  /** Sentences on what may be missing from them. */
  notes: string[];
}

export interface Corpus {
  /** Its folder or endpoint, fit to show. */
  readonly place: string;
  search(query: string, topK: number, signal: AbortSignal): Promise<Found>;
  /** One search, told step by step for the person who sets the corpus up. */
  probe(query: string, topK: number, signal: AbortSignal): Promise<string>;
  /** A few words on its state. Throws if it cannot be searched. */
  check(signal: AbortSignal): Promise<{ state: string; notes: string[] }>;
  close(): void | Promise<void>;
}
