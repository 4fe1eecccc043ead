/** No marker that is looked for in a stream is longer than this. */
const LONGEST_MARKER = 40;

/** Where the end of a text begins that may yet turn out to be a marker, which starts with one of `firstCharacters`. */
export function openTail(text: string, firstCharacters: string): number {
  for (let index = Math.max(text.length - LONGEST_MARKER, 0); index < text.length; index++) {
    if (firstCharacters.includes(text.charAt(index))) return index;
  }
  return text.length;
}
