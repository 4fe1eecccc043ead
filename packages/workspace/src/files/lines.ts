import { maskManifestSecrets, REDACTED, type Redactor, replacePrivateKeys } from '@bowline/kit';

/**
 * A file's lines, as a model may see them. Private keys and a manifest's secrets are masked in the whole text, since one
 * line of them has no shape; the rest is redacted only in the lines that are asked for.
 */
export class Lines {
  readonly #lines: readonly string[];
  readonly #redactor: Redactor;

  constructor(text: string, redactor: Redactor) {
    const lines = replacePrivateKeys(text, (key) => key.replace(/[^\r\n]+/g, REDACTED)).split(/\r?\n/);
    if (lines.at(-1) === '') lines.pop();
    this.#lines = maskManifestSecrets(lines);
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
