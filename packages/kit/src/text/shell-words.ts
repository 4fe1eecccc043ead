/**
 * One word for a login shell, whether that is sh, csh or fish. Inside single quotes csh still expands `!`, and fish
 * still reads a backslash, so both go outside them. No form of a line break suits all three: the text must have none.
 */
export function quoteWord(text: string): string {
  return `'${text.replace(/['!\\]/g, String.raw`'\$&'`)}'`;
}

/** A command line for a person to read and paste. Only the words that need it are quoted. */
export function forShell(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quoteWord(word))).join(' ');
}
