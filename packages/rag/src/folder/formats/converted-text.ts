import { cleanTitle, splitLines, type Outline, type Redact } from '../outline.ts';

/** Collects the text that is made of a file with markup, and remembers which line of the file each part came from. */
export class ConvertedText {
  readonly #lines: string[] = [];
  readonly #sourceLines: number[] = [];
  readonly #headings: { level: number; start: number }[] = [];

  add(text: string, sourceLine: number): void {
    for (const line of splitLines(text)) {
      this.#lines.push(line);
      this.#sourceLines.push(sourceLine);
    }
  }

  addHeading(level: number, title: string, sourceLine: number): void {
    this.#headings.push({ level, start: this.#lines.length });
    this.add(title.replace(/\s+/g, ' '), sourceLine);
  }

  /** Masks the converted text, and not the file: tags, entities and escapes would hide a secret from the redactor. */
  outline(redact: Redact): Outline {
    const lines = splitLines(redact(this.#lines.join('\n')));
    const headings = this.#headings.map(({ level, start }) => ({
      level,
      title: cleanTitle(lines[start] ?? ''),
      start,
      end: start + 1,
    }));
    return { lines, headings, sourceLines: this.#sourceLines };
  }
}
