import { applyEdits, modify } from 'jsonc-parser';

/** A config's text with one key set. Its comments, and its other keys, stay. */
export function setInConfig(text: string, keys: string[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  // At the end, a new key would come between the last one and the comment on its line.
  return applyEdits(text, modify(text, keys, value, { formattingOptions, getInsertionIndex: () => 0 }));
}
