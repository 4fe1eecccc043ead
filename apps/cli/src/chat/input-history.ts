import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stateDirectory, writeStateFile } from '@bowline/kit';
import { z } from 'zod';
import { PASTE_MARK } from '../terminal/pastes.ts';
import { hasSecretArgument } from './secret-arguments.ts';

const KEPT = 500;
const stored = z.object({ v: z.literal(1), lines: z.array(z.string()) });
const path = (): string => join(stateDirectory(process.env), 'input-history.json');

/** The earlier input, newest first. It is only a convenience, so a file that cannot be read counts as empty. */
export function loadHistory(): Promise<string[]> {
  return readFile(path(), 'utf8')
    .then((text) => stored.parse(JSON.parse(text)).lines)
    .catch(() => []);
}

/** The history with this line at its front, and nowhere else. */
const withLine = (lines: string[], line: string): string[] =>
  [line, ...lines.filter((other) => other !== line)].slice(0, KEPT);

/** Adds a line, which must be redacted, to the stored history. */
export async function saveLine(line: string): Promise<void> {
  // The paste that a mark stands for is gone once this process ends.
  const hasPaste = line.search(PASTE_MARK) >= 0;
  // If the JSON of a call on a Secret has a typo, the redactor cannot tell the values from the rest.
  const mayHoldSecret = /^\/.*secret/is.test(line);
  // Only the file can tell that a text for it is a secret, as with a new password in a .env.
  const hasFileText = /^\/.*\b(?:old|new|content)"?\s*[=:]/is.test(line);
  if (hasPaste || mayHoldSecret || hasFileText || hasSecretArgument(line)) return;
  const lines = withLine(await loadHistory(), line);
  await writeStateFile(path(), JSON.stringify({ v: 1, lines })).catch(() => {});
}

/** The earlier messages, as the arrow keys walk through them. */
export class InputHistory {
  readonly #redact: (text: string) => string;
  #lines: string[];
  /** The line that is shown, or -1 for the new message. */
  #at = -1;
  /** What was typed at each place since the last message, so that walking on loses none of it. */
  readonly #edits = new Map<number, string>();
  #saving = Promise.resolve();

  constructor(lines: string[], redact: (text: string) => string) {
    this.#lines = lines;
    this.#redact = redact;
  }

  add(message: string): void {
    const line = this.#redact(message);
    this.#lines = withLine(this.#lines, line);
    this.#at = -1;
    this.#edits.clear();
    this.#saving = this.#saving.then(() => saveLine(line));
  }

  /** The message before (-1) or after (1) the one that is shown, if there is one. */
  recall(step: -1 | 1, shown: string): string | undefined {
    const at = this.#at - step;
    const recalled = this.#edits.get(at) ?? this.#lines[at];
    if (recalled === undefined) return undefined;
    this.#edits.set(this.#at, shown);
    this.#at = at;
    return recalled;
  }

  /** Resolves once all that was added is stored. */
  saved(): Promise<void> {
    return this.#saving;
  }
}
