import { REDACTED, type Redactor, replacePrivateKeys } from '@bowline/kit';

/**
 * A file's lines, as a model may see them. Private keys are masked in the whole text, since a line from the middle of
 * one has no shape; the rest is redacted only in the lines that are asked for.
 */
export class Lines {
  readonly #lines: string[];
  readonly #redactor: Redactor;

  constructor(text: string, redactor: Redactor) {
    this.#lines = replacePrivateKeys(text, (key) => key.replace(/[^\r\n]+/g, REDACTED)).split(/\r?\n/);
    if (this.#lines.at(-1) === '') this.#lines.pop();
    this.#redactor = redactor;
  }

  get count(): number {
    return this.#lines.length;
  }

  /** From 1. */
  at(number: number): string {
    return this.#redactor.redact(this.#lines[number - 1] ?? '');
  }
}
