import { createReadStream } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { ifAbsent, listSome, plural, stateDirectory, UsageError } from '@bowline/kit';
import { isJsonObject } from '../sources/source.ts';
import { chainHash, headPath, RECORD_VERSION, recordPath, recordsFolder, type RecordEntry } from './format.ts';

const HASH_MEMBER = /,"hash":"[\da-f]{64}"\}$/;

/** Where the next entry goes. */
export interface ChainEnd {
  seq: number;
  hash: string;
  /** The file's size without a last line that was broken off. */
  bytes: number;
  fileBytes: number;
  /** Whether the last whole line has its line end. */
  endsLine: boolean;
}

export interface Verification {
  entries: number;
  /** Empty if no line was edited or removed. */
  problems: string[];
  /** What is odd but no sign of tampering. */
  notes: string[];
}

/** Each line with its line end, if it has one. */
async function* linesOf(path: string): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    let rest = chunk;
    let lineEnd = rest.indexOf('\n');
    while (lineEnd >= 0) {
      yield Buffer.concat([...pieces, rest.subarray(0, lineEnd + 1)]);
      pieces = [];
      rest = rest.subarray(lineEnd + 1);
      lineEnd = rest.indexOf('\n');
    }
    if (rest.length > 0) pieces.push(rest);
  }
  if (pieces.length > 0) yield Buffer.concat(pieces);
}

function parseEntry(text: string): RecordEntry | undefined {
  let entry: unknown;
  try {
    entry = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!isJsonObject(entry) || typeof entry.seq !== 'number' || typeof entry.hash !== 'string') return undefined;
  if (typeof entry.v === 'number' && entry.v > RECORD_VERSION)
    throw new Error(`The record is in format ${entry.v}, and this Bowline reads up to ${RECORD_VERSION}. Upgrade it.`);
  return entry as unknown as RecordEntry;
}

/** Reads and verifies the conversations of one state folder. */
export class Records {
  readonly #stateFolder: string;

  constructor(stateFolder = stateDirectory(process.env)) {
    this.#stateFolder = stateFolder;
  }

  /** The IDs of all conversations, the one last written to first. */
  async list(): Promise<string[]> {
    return (await this.listWithTimes()).map(({ id }) => id);
  }

  /** The same, each with the time of that last write in milliseconds. */
  async listWithTimes(): Promise<{ id: string; writtenAt: number }[]> {
    const files = await readdir(recordsFolder(this.#stateFolder)).catch(ifAbsent([]));
    const ids = files.filter((file) => file.endsWith('.jsonl')).map((file) => file.slice(0, -'.jsonl'.length));
    const dated = await Promise.all(ids.map(async (id) => ({ id, writtenAt: (await stat(this.pathOf(id))).mtimeMs })));
    return dated.sort((a, b) => b.writtenAt - a.writtenAt);
  }

  /** The file of a conversation's record. */
  pathOf(id: string): string {
    return recordPath(this.#stateFolder, id);
  }

  /** The one ID that begins or ends with `part`. It throws if there is none, or several. */
  async find(part: string): Promise<string> {
    const [id, ...others] = (await this.list()).filter((one) => one.startsWith(part) || one.endsWith(part));
    if (id === undefined) throw new UsageError(`There is no conversation "${part}". See bowline log.`);
    if (others.length > 0) throw new UsageError(`"${part}" fits several conversations: ${listSome([id, ...others])}.`);
    return id;
  }

  /** Yields a record's entries, one at a time. It skips lines that are no entries, and verifies nothing. */
  async *entries(id: string): AsyncGenerator<RecordEntry> {
    for await (const line of linesOf(this.pathOf(id))) {
      const entry = parseEntry(line.toString().trim());
      if (entry) yield entry;
    }
  }

  /** Checks that no line of a record was edited, moved or removed. */
  async verify(id: string): Promise<Verification> {
    return (await walkChain(this.#stateFolder, id)).verification;
  }
}

/** Reads a record once: verifies its chain of hashes, passes each entry to `visit`, and finds where it ends. */
export async function walkChain(
  stateFolder: string,
  id: string,
  visit?: (entry: RecordEntry) => void,
): Promise<{ verification: Verification; end: ChainEnd }> {
  // The head is written after each entry. Reading it first means that it is never ahead of the lines read below.
  const head = await readFile(headPath(stateFolder, id), 'utf8').catch(ifAbsent(''));
  const [, headSeq = '0', headHash] = head.trim().split(' ');
  const verification: Verification = { entries: 0, problems: [], notes: [] };
  const { problems, notes } = verification;
  const end: ChainEnd = { seq: 0, hash: '', bytes: 0, fileBytes: 0, endsLine: true };
  let number = 0;

  for await (const line of linesOf(recordPath(stateFolder, id))) {
    number++;
    end.fileBytes += line.length;
    const text = line.toString().trim();
    const entry = parseEntry(text);
    const endsLine = line.at(-1) === 0x0a;
    if (!entry && !endsLine) {
      notes.push(`Line ${number}, the last, was broken off, as by a crash.`);
      break;
    }
    end.bytes = end.fileBytes;
    end.endsLine = endsLine;
    if (!entry) {
      if (text !== '') problems.push(`Line ${number} is not an entry: it was edited or added.`);
      continue;
    }
    const missing = entry.seq - end.seq - 1;
    const isRewritten = entry.seq === Number(headSeq) && entry.hash !== headHash;
    if (missing > 0) problems.push(`Before line ${number}, ${plural(missing, 'entry was', 'entries were')} removed.`);
    else if (missing < 0) problems.push(`Line ${number} is out of order: it was moved or repeated.`);
    else if (chainHash(end.hash, text.replace(HASH_MEMBER, '}')) !== entry.hash)
      problems.push(`Line ${number} was edited: it does not match its hash.`);
    else if (isRewritten) problems.push(`The chain up to line ${number} was rewritten.`);
    end.seq = entry.seq;
    end.hash = entry.hash;
    verification.entries++;
    visit?.(entry);
  }

  const cut = Number(headSeq) - end.seq;
  if (cut > 0) problems.push(`At the end, ${plural(cut, 'entry was', 'entries were')} removed.`);
  if (!head) notes.push('Its head file is missing, so lines removed from the end would not show.');
  return { verification, end };
}
