import type { Redactor } from '@bowline/kit';
import { withoutExtension, type IndexedPassage } from '../passage-index.ts';
import { cutPoint } from '../sections.ts';

/** About 250 tokens of English, which is as much as the small models were trained on. */
const MAX_PIECE_LENGTH = 1000;
const MAX_TOPIC_LENGTH = 300;

/** A model knows "Maxed Out", and takes "MaxedOut" for a word that it has never seen. */
export const spaceOutNames = (text: string): string =>
  text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ');

/** The texts to embed for a passage: its parts, each under its headings. The passage is already redacted. */
export function piecesOf({ file, section: { headings, text } }: IndexedPassage, redactor: Redactor): string[] {
  const title = headings.join(' > ') || redactor.redact(withoutExtension(file));
  const topic = spaceOutNames(title).slice(-MAX_TOPIC_LENGTH);
  const pieces: string[] = [];
  let start = 0;
  while (start < text.length) {
    const end = cutPoint(text, start, MAX_PIECE_LENGTH);
    pieces.push(`${topic}\n${text.slice(start, end).trim()}`);
    start = end;
  }
  return pieces.length > 0 ? pieces : [topic];
}
