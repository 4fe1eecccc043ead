import { stemmer } from 'stemmer';

/** Scripts that put no space between words, or join particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, 'u');
/** Words, with the punctuation that joins them into a name or a path. */
const COMPOUND = /[\p{L}\p{N}\p{M}]+(?:[_./:-]{1,2}[\p{L}\p{N}\p{M}]+){0,16}/gu;
const ASCII_COMPOUND = /[A-Za-z\d]+(?:[_./:-]{1,2}[A-Za-z\d]+){0,16}/g;
const CASE_CHANGE = /(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/u;
const LONGEST_WORD = 128;
const MOST_REMEMBERED = 200_000;

const STOP_WORDS = new Set(
  'a an and are as at be by can do does for from how i if in is it its my of on or our s so that the this to was we what when why with you your'.split(
    ' ',
  ),
);
/** Letters that Unicode does not take apart into a base and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i' };

const withoutAccents = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');

function stem(word: string): string {
  const plain = word.toLowerCase().replace(/[ßæœøłđı]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
  // Porter's rules leave "status" as "statu" but "statuses" as "status".
  return stemmer(plain.replace(/(?<=\w{2}us|ias)es$/, ''));
}

/**
 * Each word, each part of a CamelCase word and its first two as one, and each pair of joined words. So ERR_CONN_RESET is
 * found by "conn reset" and ranks first for its own name, and CrashLoopBackOff is found by "crashloop".
 */
function termsOfCompound(compound: string): string[] {
  const words = compound.split(/[_./:-]+/).map((word) => word.slice(0, LONGEST_WORD));
  const parts = words.map((word) => word.split(CASE_CHANGE)).filter((split) => split.length > 1);
  const starts = parts.filter((split) => split.length > 2).map((split) => split.slice(0, 2).join(''));
  const pairs = words.slice(1).map((word, index) => words[index] + word);
  const whole = words.length > 2 ? words.join('').slice(0, LONGEST_WORD) : [];
  return [...words, ...parts.flat(), ...starts, ...pairs]
    .concat(whole)
    .filter((word) => !STOP_WORDS.has(word.toLowerCase()))
    .map(stem);
}

const remembered = new Map<string, string[]>();

function addWords(text: string, pattern: RegExp, terms: string[]): void {
  for (const compound of text.match(pattern) ?? []) {
    let known = remembered.get(compound);
    if (!known) {
      if (remembered.size >= MOST_REMEMBERED) remembered.clear();
      remembered.set(compound, (known = termsOfCompound(compound)));
    }
    for (const term of known) terms.push(term);
  }
}

/** Pairs of characters need no dictionary. Single ones are indexed too, for a query of one character. */
function addUnspaced(run: string, isQuery: boolean, terms: string[]): void {
  const characters = Array.from(run);
  characters.forEach((character, index) => {
    if (!isQuery || characters.length === 1) terms.push(character);
    if (index > 0) terms.push(characters[index - 1] + character);
  });
}

function termsOf(text: string, isQuery: boolean): string[] {
  const terms: string[] = [];
  if (!/[^\0-\x7f]/.test(text)) {
    addWords(text, ASCII_COMPOUND, terms);
    return terms;
  }
  withoutAccents(text)
    .split(UNSPACED_RUN)
    .forEach((run, index) => (index % 2 ? addUnspaced(run, isQuery, terms) : addWords(run, COMPOUND, terms)));
  return terms;
}

export const documentTerms = (text: string): string[] => termsOf(text, false);
export const queryTerms = (query: string): string[] => [...new Set(termsOf(query, true))];
