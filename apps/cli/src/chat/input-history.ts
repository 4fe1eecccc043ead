import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stateDirectory, writeStateFile } from '@bowline/kit';
import { z } from 'zod';
import { PASTE_MARK } from '../terminal/keyboard.ts';

const KEPT = 500;
const stored = z.object({ v: z.literal(1), lines: z.array(z.string()) });
const path = (): string => join(stateDirectory(process.env), 'input-history.json');

/** Newest first. It is a convenience, so a file that cannot be read counts as empty. */
export function loadHistory(): Promise<string[]> {
  return readFile(path(), 'utf8')
    .then((text) => stored.parse(JSON.parse(text)).lines)
    .catch(() => []);
}

export const withLine = (lines: string[], line: string): string[] =>
  [line, ...lines.filter((other) => other !== line)].slice(0, KEPT);

/**
 * The line must be redacted. What a paste's mark stands for ends with the process, so such a line is not kept.
 * Nor is a call on a Secret, whose values cannot be told from the rest if its JSON has a slip in it.
 */
export async function saveLine(line: string): Promise<void> {
  if (line.search(PASTE_MARK) >= 0 || /^\/.*secret/i.test(line)) return;
  await writeStateFile(path(), JSON.stringify({ v: 1, lines: withLine(await loadHistory(), line) })).catch(() => {});
}
