// Turns a remote file's bytes into text, or says what it is instead.
import { pipeline, Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { createGunzip } from 'node:zlib';
import { codeOf, encodingOf, messageOf } from '@bowline/kit';
import { CHUNK_BYTES, type RemoteFile } from '../sftp/remote-file.ts';

const SAMPLE_BYTES = 32 * 1024;
const GZIP = '1f8b';
/** By their first bytes, in hex. */
const KNOWN_FORMATS = {
  '7f454c46': 'an ELF program, library or core dump',
  '28b52ffd': 'compressed with zstd',
  fd377a585a00: 'compressed with xz',
  '425a6839': 'compressed with bzip2',
  '504b0304': 'a zip archive',
  '53514c69746520666f': 'an SQLite database',
  '4c504b5348485248': 'a systemd journal, which journalctl reads',
  '89504e47': 'a PNG image',
};
/** Random bytes give more than half, and European text in Latin-1 less than a tenth. */
const MAX_SHARE_OF_NON_TEXT = 0.3;
// oxlint-disable-next-line no-control-regex
const NON_TEXT = /[\x01-\x07\x0e-\x1a\x1c-\x1f\uFFFD]/g;

export interface Content {
  isGzipped: boolean;
  /** Its first text. */
  sample: string;
  /** What the file is, if it is not text. */
  notText: string | undefined;
  /** Set once the text has ended early, because the rest could not be unpacked. */
  damage: string | undefined;
  /** The text from this byte on, piece by piece. For a gzipped file it must be 0. */
  textFrom(start: number): AsyncGenerator<string>;
}

const startsWith = (bytes: Buffer, hex: string): boolean => bytes.toString('hex', 0, hex.length / 2) === hex;

/** What comes before any damage. A log that was packed on a full disk is still worth reading. */
async function* gunzipped(
  chunks: AsyncIterable<Buffer>,
  onDamage: (damage: string) => void,
  signal?: AbortSignal,
): AsyncGenerator<Buffer> {
  const source = Readable.from(chunks, { objectMode: false });
  try {
    // The pipeline's errors are thrown by the iteration too.
    for await (const chunk of pipeline(source, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})) {
      // What has already arrived may unpack to gigabytes, with no further request that could be stopped.
      signal?.throwIfAborted();
      yield chunk;
    }
  } catch (error) {
    if (!codeOf(error)?.startsWith('Z_')) throw error;
    onDamage(`The gzip data is damaged or incomplete (${messageOf(error)}).`);
  }
}

async function firstBytes(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  for await (const chunk of chunks) return chunk.subarray(0, SAMPLE_BYTES);
  return Buffer.alloc(0);
}

/** One stray byte must not make a log unreadable, so it becomes U+FFFD. The result says so. */
async function* decoded(chunks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/** A crash, or logrotate's copytruncate, leaves a run of NULs in a log. Inside a line, a space keeps its sides apart. */
export function withoutHoles(text: string): string {
  if (!text.includes('\0')) return text;
  // Written as {8,}, a run of many megabytes would overflow the stack.
  return text.replace(/^\0+/gm, '').replace(/\0{8}\0*/g, ' ');
}

function describeNonText(head: Buffer, sample: string): string | undefined {
  const known = Object.entries(KNOWN_FORMATS).find(([hex]) => startsWith(head, hex));
  if (known) return known[1];
  if (sample.includes('\0')) return 'binary data';
  const nonText = sample.match(NON_TEXT)?.length ?? 0;
  if (nonText <= sample.length * MAX_SHARE_OF_NON_TEXT) return undefined;
  return 'binary data, or text that is neither UTF-8 nor UTF-16 with a byte order mark';
}

/** Looks at the start of a file to tell how it is to be read. */
export async function contentOf(file: RemoteFile, signal: AbortSignal): Promise<Content> {
  const stored = await file.readAt(0, SAMPLE_BYTES);
  const isGzipped = startsWith(stored, GZIP);
  const head = isGzipped ? await firstBytes(gunzipped(file.chunksFrom(0), () => {})) : stored;
  const encoding = encodingOf(head);
  const sample = withoutHoles(new TextDecoder(encoding).decode(head));
  const content: Content = {
    isGzipped,
    damage: undefined,
    sample,
    notText: describeNonText(head, sample),
    textFrom(start) {
      // UTF-16 must be entered at an even byte.
      const chunks = file.chunksFrom(start - (start % 2));
      if (!isGzipped) return decoded(chunks, encoding);
      const unpacked = gunzipped(chunks, (damage) => (content.damage = damage), signal);
      return decoded(unpacked, encoding);
    },
  };
  return content;
}
