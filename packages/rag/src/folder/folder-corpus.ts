import { realpathSync, statSync } from 'node:fs';
import { ConfigError, formatBytes, plural, untilAborted, UsageError, type Redactor } from '@bowline/kit';
import type { Corpus, CorpusCheck, SearchResult } from '../corpus.ts';
import { formatForProbe } from '../format-passages.ts';
import { forEachWithPauses } from '../pauses.ts';
import { FolderWatcher } from './folder-watcher.ts';
import { listDocuments, problemOf, readDocument, type DocumentFile } from './files.ts';
import { DOCUMENT_TYPES, outlineOf } from './formats/index.ts';
import { fuse } from './meaning/fuse.ts';
import type { MeaningSearch } from './meaning/meaning-search.ts';
import { citedPassage, PassageIndex } from './passage-index.ts';
import { SkippedFiles } from './skipped-files.ts';

const MAX_FILES = 100_000;
const MAX_TOTAL_BYTES = 128 * 1024 * 1024;
/** Network file systems and some container mounts report no changes, so the folder is also scanned this often. */
const RESCAN_MS = 30_000;
/** How many skipped files are named for each reason. */
const MOST_NAMED = { inResult: 3, inDoctor: 20 };
/** How many of the best matches by words take part in the fusion with meaning. */
const FUSED_WORD_MATCHES = 200;

/** A folder of documents. It is indexed in memory at the first search, and file by file as it changes. */
export class FolderCorpus implements Corpus {
  readonly location: string;
  readonly #redactor: Redactor;
  readonly #index = new PassageIndex();
  readonly #meaning: MeaningSearch | undefined;
  /** The files that have been read. One with a `problem` is not in the index. */
  readonly #read = new Map<string, { version: string; problem?: string }>();
  #skipped = new SkippedFiles();
  /** The folder as it was last read. The path may lead to another by now, as after a git-sync. */
  #scanned: { identity: string; watcher: FolderWatcher } | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #rescanTimer: NodeJS.Timeout | undefined;

  constructor(path: string, redactor: Redactor, meaning?: MeaningSearch) {
    this.#redactor = redactor;
    this.#meaning = meaning;
    this.location = path;
  }

  search(query: string, topK: number, signal: AbortSignal): Promise<SearchResult> {
    return untilAborted(this.#search(query, topK), signal);
  }

  async probe(query: string, topK: number, signal: AbortSignal): Promise<string> {
    const passages = await this.#whenUpToDate(() => this.#index.passages);
    await this.#meaning?.embedAll(passages);
    const result = await this.search(query, topK, signal);
    return `Folder\n  ${this.location} (${this.#state()})\n\n${formatForProbe(result, this.#redactor)}`;
  }

  check(signal: AbortSignal): Promise<CorpusCheck> {
    return untilAborted(this.#check(), signal);
  }

  async close(): Promise<void> {
    clearInterval(this.#rescanTimer);
    this.#scanned?.watcher.close();
    await this.#meaning?.close();
  }

  async #search(query: string, topK: number): Promise<SearchResult> {
    const meaning = this.#meaning;
    const { byWords, passages, skipped } = await this.#whenUpToDate(() => ({
      byWords: this.#index.search(query, meaning ? FUSED_WORD_MATCHES : topK),
      passages: meaning ? this.#index.passages : [],
      skipped: this.#skipped,
    }));
    // This runs outside the queue, so that a slow endpoint keeps no other call waiting.
    const byMeaning = await meaning?.compare(query, passages);
    const matches = byMeaning?.similarities.size ? fuse(query, byWords, byMeaning) : byWords;

    const notes = [...(byMeaning?.notes ?? []), ...skipped.failures(MOST_NAMED.inResult)];
    if (byWords.length === 0) {
      if (matches.length > 0) notes.unshift('None has a word of the query. They are only the nearest in meaning.');
      notes.push(...skipped.leftOut(MOST_NAMED.inResult));
    }
    return { passages: matches.slice(0, topK).map(citedPassage), notes };
  }

  async #check(): Promise<CorpusCheck> {
    const { state, passages, skipped } = await this.#whenUpToDate(() => ({
      state: this.#state(),
      passages: this.#index.passages,
      skipped: this.#skipped,
    }));
    const meaning = await this.#meaning?.check(passages);
    return {
      state,
      notes: [...(meaning?.notes ?? []), ...skipped.failures(MOST_NAMED.inDoctor)],
      details: [...(meaning?.details ?? []), ...skipped.leftOut(MOST_NAMED.inDoctor)],
    };
  }

  #state(): string {
    return `${plural(this.#index.documents, 'document')}, ${plural(this.#index.size, 'passage')}`;
  }

  /** Updates the index, then calls `read`. Calls run one at a time, so that none reads a half-updated index. */
  #whenUpToDate<Result>(read: () => Result, { rescan = false } = {}): Promise<Result> {
    this.#rescanTimer ??= setInterval(() => this.#rescanInBackground(), RESCAN_MS).unref();
    const result = this.#queue.then(async () => {
      const { root, identity } = this.#locate();
      if (rescan || (await this.#mayHaveChanged(identity))) await this.#scan(root, identity);
      if (this.#index.size > 0) return read();
      const skipped = [...this.#skipped.failures(MOST_NAMED.inResult), ...this.#skipped.leftOut(MOST_NAMED.inResult)];
      throw new ConfigError([`${this.location} has no text in a ${DOCUMENT_TYPES} file.`, ...skipped].join('\n'));
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  #rescanInBackground(): void {
    const rescanned = this.#whenUpToDate(() => {}, { rescan: true });
    // The next search meets the same failure, and reports it.
    rescanned.catch(() => {});
  }

  async #mayHaveChanged(identity: string): Promise<boolean> {
    if (identity !== this.#scanned?.identity) return true;
    return this.#scanned.watcher.sawChange();
  }

  #locate(): { root: string; identity: string } {
    const stats = statSync(this.location, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) {
      const problem = stats ? 'is not a folder' : 'does not exist';
      throw new ConfigError(`The corpus’s path, ${this.location}, ${problem}.`);
    }
    const root = realpathSync.native(this.location);
    return { root, identity: `${stats.ino} ${root}` };
  }

  async #scan(root: string, identity: string): Promise<void> {
    this.#scanned?.watcher.close();
    this.#scanned = undefined;
    this.#skipped = new SkippedFiles();
    const watcher = new FolderWatcher();
    try {
      const files = await this.#list(root, watcher);
      await forEachWithPauses(this.#read, ([name, { version }]) => {
        if (files.get(name)?.version === version) return;
        this.#index.remove(name);
        this.#read.delete(name);
      });
      await forEachWithPauses(files.values(), (file) => {
        if (!this.#read.has(file.name)) this.#add(file);
        const problem = this.#read.get(file.name)?.problem;
        if (problem) this.#skipped.add(file.name, problem);
      });
      this.#checkIndexSize();
      this.#scanned = { identity, watcher };
    } catch (error) {
      watcher.close();
      throw error;
    }
  }

  async #list(root: string, watcher: FolderWatcher): Promise<Map<string, DocumentFile>> {
    const files = new Map<string, DocumentFile>();
    let bytes = 0;
    const entries = listDocuments(root, (folder) => watcher.add(folder));
    await forEachWithPauses(entries, (entry) => {
      if ('problem' in entry) {
        this.#skipped.add(entry.name, entry.problem);
        return;
      }
      files.set(entry.name, entry);
      bytes += entry.size;
      if (files.size > MAX_FILES) throw this.#tooLarge(`${MAX_FILES} documents`);
      if (bytes > MAX_TOTAL_BYTES) throw this.#tooLarge(formatBytes(MAX_TOTAL_BYTES));
    });
    return files;
  }

  #tooLarge(limit: string): ConfigError {
    return new ConfigError(
      `${this.location} holds more than ${limit}. Name a smaller folder, or use a search engine by its url.`,
    );
  }

  #checkIndexSize(): void {
    const limit = this.#index.exceededLimit();
    if (limit) throw this.#tooLarge(limit);
  }

  #add(file: DocumentFile): void {
    this.#checkIndexSize();
    const { name, path, version } = file;
    try {
      const outline = outlineOf(path, readDocument(file), (text) => this.#redactor.redact(text, { path: name }));
      this.#index.add(name, outline);
      this.#read.set(name, { version });
    } catch (error) {
      // A fault of the content lasts until the file changes. Any other may be gone at the next scan.
      if (error instanceof UsageError) this.#read.set(name, { version, problem: error.message });
      else this.#skipped.add(name, problemOf(error));
    }
  }
}
