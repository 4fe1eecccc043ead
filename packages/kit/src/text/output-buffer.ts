import type { Redactor } from '../redaction/redactor.ts';
import { maskSecretsInText } from '../redaction/secret-places.ts';
import { boundText, fairShares, joinEnds } from './bounded.ts';

/** Far more than is ever shown, so that a secret that lies across the final cut is still whole when it is redacted. */
const KEPT_BYTES = 32 * 1024;
const ADVICE = 'Filter the output to see them.';

/** A program's output, of any length, in constant memory: its head and its tail. */
export class OutputBuffer {
  readonly #head: Buffer[] = [];
  #tail = Buffer.alloc(0);
  #size = 0;

  get size(): number {
    return this.#size;
  }

  write(chunk: Uint8Array): void {
    const room = Math.max(KEPT_BYTES - this.#size, 0);
    if (room > 0) this.#head.push(Buffer.from(chunk.subarray(0, room)));
    const rest = chunk.subarray(Math.max(room, chunk.length - KEPT_BYTES));
    if (rest.length > 0) this.#keepTail(rest);
    this.#size += chunk.length;
  }

  #keepTail(rest: Uint8Array): void {
    if (this.#tail.length < KEPT_BYTES) {
      this.#tail = Buffer.concat([this.#tail, rest]).subarray(-KEPT_BYTES);
      return;
    }
    this.#tail.copyWithin(0, rest.length);
    this.#tail.set(rest, KEPT_BYTES - rest.length);
  }

  text(redactor: Redactor, maxBytes: number): string {
    const read = (...parts: Buffer[]): string => maskSecretsInText(redactor.redact(Buffer.concat(parts).toString()));
    if (this.#size <= 2 * KEPT_BYTES) return boundText(read(...this.#head, this.#tail), maxBytes, ADVICE);
    return joinEnds(read(...this.#head), read(this.#tail), this.#size, maxBytes, ADVICE);
  }
}

/** A command's result: how it ended, then each stream that has something to say, sharing the budget. */
export function formatOutput(
  ending: string,
  streams: Readonly<Record<string, OutputBuffer>>,
  redactor: Redactor,
  maxBytes: number,
): string {
  const spoken = Object.entries(streams).filter(([, output]) => output.size > 0);
  if (spoken.length === 0) return `${ending}\n(no output)`;
  const heading = (name: string): string => `\n--- ${name} ---\n`;
  const frame = Buffer.byteLength(ending + spoken.map(([name]) => heading(name)).join(''));
  const sizes = spoken.map(([, output]) => Buffer.byteLength(output.text(redactor, maxBytes)));
  const shares = fairShares(sizes, maxBytes - frame);
  const parts = spoken.map(([name, output], index) => heading(name) + output.text(redactor, shares[index] ?? 0));
  return ending + parts.map((part) => part.replace(/\n$/, '')).join('');
}
