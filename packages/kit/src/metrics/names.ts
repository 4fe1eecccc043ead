// Finds metrics by words, and the names that a wrong one may have meant.
import { distance } from 'fastest-levenshtein';

const LONGEST_NAME = 200;

/** The words of a name or a phrase, in lower case. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The few names most like this one, by spelling or by the words that they share. Nearest first. */
export function nearNames(name: string, names: readonly string[], most = 5): string[] {
  const typed = name.slice(0, LONGEST_NAME).toLowerCase();
  const words = new Set(wordsOf(typed));
  const scored = names.map((candidate) => {
    const spelling = 1 - distance(typed, candidate.toLowerCase()) / Math.max(typed.length, candidate.length);
    const shared = new Set(wordsOf(candidate).filter((word) => words.has(word))).size / (words.size || 1);
    return { candidate, isNear: spelling >= 0.6 || shared >= 0.6, score: spelling + shared };
  });
  const near = scored.filter(({ isNear }) => isNear).sort((a, b) => b.score - a.score);
  return near.slice(0, most).map(({ candidate }) => candidate);
}
