// A page, the end or the matching lines of a remote file, with a note on what was and was not read.
import { formatBytes, formatTime, plainTextNote, plural, type Redactor, UsageError } from '@bowline/kit';
import type { RemoteFile } from '../sftp/remote-file.ts';
import { type Content, contentOf } from './content.ts';
import { LONGEST_LINE, readAsLog, readFromStart, START_OF_CUT_LINE, tooLargeToMask } from './lines.ts';
import { CONTEXT_SIZE, type Masking, maskingOf } from './masking.ts';
import { MAX_LINES_FROM_END, type Selection } from './page.ts';
import { EndReader, ForwardReader, type LineFilter } from './readers.ts';
import { OutOfTime } from './time-limit.ts';

/** The end of a file is looked for in this many bytes, beside their context, then in eight times as many, and so on. */
const FIRST_WINDOW_BYTES = 1024 * 1024;
const WINDOW_GROWTH = 8;

export interface FileRequest {
  file: RemoteFile;
  /** As messages show it. */
  name: string;
  /** The path as it was given, and as it was resolved. */
  paths: string[];
  selection: Selection;
  redactor: Redactor;
  signal: AbortSignal;
}

interface TextRequest extends FileRequest {
  content: Content;
  masking: Masking;
}

interface Answer {
  lines: string[];
  note: string;
  filter: LineFilter;
}

const matchCount = (count: number): string => plural(count, 'line matches', 'lines match');

function stoppedNote(reason: string, { lastSeen }: ForwardReader, { offset, filter }: Selection): string {
  const verb = filter ? 'searched' : 'read';
  const done =
    lastSeen < offset ? `Line ${offset} was not reached` : `Only lines ${offset} to ${lastSeen} were ${verb}`;
  return `INCOMPLETE. ${reason} ${done}, and nothing is known of the rest.`;
}

function pageNote(reader: ForwardReader, { offset, filter }: Selection, total: number | undefined): string {
  const { next, lastSeen, page } = reader;
  if (next !== undefined) {
    const range = `Lines ${offset} to ${next - 1}${total === undefined ? '' : ` of ${total}`}`;
    return filter
      ? `${range} were searched, and more match. Go on with offset ${next}.`
      : `${range}. Go on with offset ${next}.`;
  }
  if (!filter) return '';
  const searched = offset > 1 ? `lines ${offset} to ${lastSeen}, the end` : `all ${plural(lastSeen, 'line')}`;
  return `${matchCount(page.lines.length)} in ${searched}.`;
}

async function readForward({ name, content, masking, selection, redactor }: TextRequest): Promise<Answer> {
  const reader = new ForwardReader(selection);
  const answer = (note: string): Answer => ({ lines: reader.page.lines, note, filter: reader.filter });
  let total: number | undefined;
  try {
    total = await readFromStart(content.textFrom(0), masking, redactor, reader);
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    return answer(stoppedNote(error.message, reader, selection));
  }
  if (content.damage && !reader.isDone) return answer(stoppedNote(content.damage, reader, selection));
  if (content.damage) total = undefined;
  if (reader.lastSeen === 0) return answer('The file has no lines.');
  if (reader.lastSeen < selection.offset) throw new UsageError(`${name} ends at line ${reader.lastSeen}.`);
  return answer(pageNote(reader, selection, total));
}

function endAnswer(reader: EndReader, isFromStart: boolean, { filter }: Selection, stopped?: string): Answer {
  const { lines, after } = reader.choose(isFromStart);
  const { seen, matched } = reader;
  const sentences = stopped ? [`INCOMPLETE. ${stopped}`] : [];
  if (filter && isFromStart) sentences.push(`${matchCount(matched)} in all ${plural(seen, 'line')}.`);
  else if (filter) sentences.push(`${matchCount(matched)} in the last ${seen}; earlier lines were not searched.`);
  else if (isFromStart) sentences.push(`The file has ${seen === 0 ? 'no lines' : plural(seen, 'line')}.`);
  if (!isFromStart) sentences.push('Lines are numbered from the end.');
  if (after > 0) sentences.push(`Go on with offset -${after}.`);
  const before = after + lines.length;
  const count = Math.min(lines.length, MAX_LINES_FROM_END - before);
  if (count > 0 && (before < matched || !isFromStart)) {
    sentences.push(`For earlier ones, pass offset -${before + count} and limit ${count}.`);
  }
  return { lines, note: sentences.join(' '), filter: reader.filter };
}

function answerBeforeDamage(reader: EndReader, damage: string): Answer {
  const note = `INCOMPLETE. ${damage} Only ${plural(reader.seen, 'line')} could be read, and nothing is known of the rest.`;
  return { lines: reader.choose(true).lines, note, filter: reader.filter };
}

/** Reads ever more of the file's end, until it has enough lines. */
async function readEnd({ file, content, masking, selection, redactor }: TextRequest): Promise<Answer> {
  const canSeek = !content.isGzipped && file.stats.size > masking.wholeUpTo;
  if (canSeek && masking.isKeptForSecrets) throw tooLargeToMask();
  let previous: EndReader | undefined;
  for (let window = FIRST_WINDOW_BYTES; ; window *= WINDOW_GROWTH) {
    const start = canSeek ? file.stats.size - window - CONTEXT_SIZE : 0;
    const reader = new EndReader(selection);
    try {
      if (start > 0) await readAsLog(content.textFrom(start), CONTEXT_SIZE, redactor, reader);
      else await readFromStart(content.textFrom(0), masking, redactor, reader);
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      const reason = error.message;
      if (previous?.seen) return endAnswer(previous, false, selection, reason);
      return { lines: [], note: `INCOMPLETE. ${reason} The end of the file was not reached.`, filter: reader.filter };
    }
    if (content.damage) return answerBeforeDamage(reader, content.damage);
    if (start <= 0 || reader.matched >= -selection.offset) return endAnswer(reader, start <= 0, selection);
    previous = reader;
  }
}

function formatAnswer({ lines, note, filter }: Answer, selection: Selection): string {
  const { cutLines, binaryLines } = filter;
  const notes = note ? [note] : [];
  if (binaryLines > 0) notes.push(`But ${plural(binaryLines, 'line')} with binary data could not be searched.`);
  if (cutLines > 0) {
    const longLines = `${plural(cutLines, 'line')} of over ${formatBytes(LONGEST_LINE)}`;
    notes.push(`But of ${longLines}, only the first ${formatBytes(START_OF_CUT_LINE)} were searched.`);
  }
  notes.push(...plainTextNote('filter', selection.filter, lines.length));
  if (lines.some((line) => line.includes('\uFFFD'))) notes.push('Bytes that are not UTF-8 are shown as \uFFFD.');
  return (notes.length > 0 ? [...lines, `[${notes.join(' ')}]`] : lines).join('\n');
}

export async function readFile(request: FileRequest): Promise<string> {
  const { file, name, paths, selection, signal } = request;
  const content = await contentOf(file, signal);
  if (content.notText) {
    const what = content.isGzipped ? `gzipped, and inside it is ${content.notText}` : content.notText;
    const { size, mtime } = file.stats;
    const facts = size > 0 ? ` (${formatBytes(size)}, changed ${formatTime(mtime * 1000)})` : '';
    return `${name} is ${what}${facts}. It is not shown or searched.`;
  }
  const textRequest = { ...request, content, masking: maskingOf(paths, content.sample) };
  return formatAnswer(await (selection.offset < 0 ? readEnd(textRequest) : readForward(textRequest)), selection);
}
