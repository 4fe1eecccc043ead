import {
  closeSync,
  constants,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, type Redactor } from '@bowline/kit';
import { chainHash, headPath, RECORD_VERSION, recordPath, type EntryFields, type OpeningFields } from './format.ts';
import type { ChainEnd } from './reader.ts';

function openPrivate(path: string, flags: number): number {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return openSync(path, flags | constants.O_WRONLY | constants.O_CREAT, 0o600);
}

export interface WriterOptions {
  stateFolder: string;
  id: string;
  redactor: Redactor;
  /** Gives the entry that is written before this process's first one. */
  opening: () => OpeningFields;
  /** Where the record ends, if it is resumed. */
  end?: ChainEnd | undefined;
}

/** Appends to one conversation's file, which is made at the first entry. Synchronous, so that order is certain. */
export class RecordWriter {
  readonly #options: WriterOptions;
  #files: { record: number; head: number } | undefined;
  #end: ChainEnd;
  #opened = false;
  #closed = false;

  constructor(options: WriterOptions) {
    this.#options = options;
    this.#end = options.end ?? { seq: 0, hash: '', bytes: 0, fileBytes: 0, endsLine: true };
  }

  /** Redacts an entry and writes it, or throws. `flush` waits until it is on the disk. */
  append(entry: EntryFields, { flush = false } = {}): void {
    const { stateFolder, id, opening } = this.#options;
    const path = recordPath(stateFolder, id);
    try {
      if (this.#closed) throw new Error('the agent is closed');
      this.#files ??= {
        head: openPrivate(headPath(stateFolder, id), 0),
        record: openPrivate(path, constants.O_APPEND),
      };
      if (!this.#opened) this.#write(this.#files, opening());
      this.#opened = true;
      this.#write(this.#files, entry);
      if (flush) fdatasyncSync(this.#files.record);
    } catch (error) {
      throw new Error(`Nothing runs unrecorded, and ${path} cannot be written: ${messageOf(error)}`);
    }
  }

  #write({ record, head }: { record: number; head: number }, entry: EntryFields): void {
    const end = this.#end;
    const { size, nlink } = fstatSync(record);
    if (nlink === 0 || size !== end.fileBytes) throw new Error('another program has written to it or removed it');
    // What follows the last whole entry is a write that a crash or a full disk broke off.
    if (size > end.bytes) ftruncateSync(record, end.bytes);

    const seq = end.seq + 1;
    const fields = this.#redact(entry);
    const body = JSON.stringify({ v: RECORD_VERSION, seq, time: new Date().toISOString(), ...fields });
    const hash = chainHash(end.hash, body);
    const line = Buffer.from(`${end.endsLine ? '' : '\n'}${body.slice(0, -1)},"hash":"${hash}"}\n`);
    try {
      writeFileSync(record, line);
    } catch (error) {
      end.fileBytes = fstatSync(record).size;
      throw error;
    }
    const bytes = end.bytes + line.length;
    this.#end = { seq, hash, bytes, fileBytes: bytes, endsLine: true };
    writeSync(head, `${RECORD_VERSION} ${String(seq).padStart(12, '0')} ${hash}\n`, 0);
  }

  #redact(entry: EntryFields): object {
    const { redactor } = this.#options;
    if (entry.type === 'message' && entry.role === 'assistant') {
      // A signature looks like a secret, and is worthless once masked. `maskStep` has been through these fields.
      const { extra, ...rest } = entry;
      return { ...(redactor.redactData(rest) as object), extra };
    }
    if (entry.type !== 'result') return redactor.redactData(entry) as object;
    // A result's text was masked before it was cut to size, and the record keeps it as the caller got it.
    const fields = redactor.redactData({ ...entry, text: '' }) as object;
    return { ...fields, text: redactor.redactAgain(entry.text) };
  }

  /** Closes the files. A later `append` throws. */
  close(): void {
    if (this.#files && !this.#closed) {
      closeSync(this.#files.head);
      closeSync(this.#files.record);
    }
    this.#closed = true;
  }
}
