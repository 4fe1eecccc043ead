import { distance } from 'fastest-levenshtein';

const LONGEST_WORD = 256;
const plain = (word: string): string => word.slice(0, LONGEST_WORD).toLowerCase().replace(/[-_]/g, '');

/** The candidate that a misspelt word most likely meant, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = plain(word);
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    const apart = distance(typed, plain(candidate));
    if (apart < bestDistance && apart < typed.length) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

/** A sentence to append, with its leading space, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const meant = nearest(word, candidates);
  return meant === undefined ? '' : ` Did you mean "${meant}"?`;
}
