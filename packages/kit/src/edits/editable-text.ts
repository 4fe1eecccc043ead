// A file's text, with all that it takes to store it again as it was.
import { UsageError } from '../errors.ts';
import { decodeText, encodingOf } from '../files/text-file.ts';

const BOM = '\uFEFF';

export interface EditableText {
  /** Without the byte order mark. */
  text: string;
  bom: boolean;
  encoding: string;
}

/** Throws if the bytes are not text. `name` is for that message. */
export function editableText(bytes: Buffer, name: string): EditableText {
  const text = decodeText(bytes, name);
  if (text.includes('\0')) throw new UsageError(`${name} is not a text file.`);
  const encoding = encodingOf(bytes);
  const bom = encoding !== 'utf-8' || bytes.toString('utf8', 0, 3) === BOM;
  return { text, bom, encoding };
}

/** The file's text, with its byte order mark if it has one. Empty if there is no file. */
export const contentOf = (file: EditableText | undefined): string => (file?.bom ? BOM : '') + (file?.text ?? '');

/**
 * The bytes to store in place of `file`, in its encoding. UTF-16 always gets its byte order mark, or nothing could
 * read it.
 */
export function encodeLike(file: EditableText | undefined, content: string): Buffer {
  if (!file || file.encoding === 'utf-8') return Buffer.from(content);
  const marked = content.startsWith(BOM) ? content : BOM + content;
  const littleEndian = Buffer.from(marked, 'utf16le');
  return file.encoding === 'utf-16le' ? littleEndian : littleEndian.swap16();
}
