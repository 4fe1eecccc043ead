// What each editing key does to a text. The keys are those of a shell.
import type { Key } from '../keys.ts';
import { PASTE_MARK } from '../pastes.ts';
import { CHARACTER_REACH, charactersOf } from '../rows.ts';

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}_]/u;
const SPACE = /\s/;

export interface Draft {
  text: string;
  /** An index into `text`. */
  cursor: number;
  /** What was cut last, for Ctrl-Y. */
  cut: string;
}

/** Gives a place in the text, as seen from the cursor. */
type Motion = (draft: Draft) => number;

export const draftOf = (text: string, cut = ''): Draft => ({ text, cursor: text.length, cut });

function previousCharacter({ text, cursor }: Draft): number {
  const mark = [...text.matchAll(PASTE_MARK)].find((found) => found.index + found[0].length === cursor);
  if (mark) return mark.index;
  const before = text.slice(Math.max(cursor - CHARACTER_REACH, 0), cursor);
  return cursor - (charactersOf(before).at(-1)?.length ?? 0);
}

function nextCharacter({ text, cursor }: Draft): number {
  const mark = [...text.matchAll(PASTE_MARK)].find((found) => found.index === cursor);
  const next = mark?.[0] ?? charactersOf(text.slice(cursor, cursor + CHARACTER_REACH))[0] ?? '';
  return cursor + next.length;
}

/** The length of the first word of these characters, with all that comes before it. */
function lengthThroughWord(characters: string[], isInWord: (character: string) => boolean): number {
  const start = characters.findIndex(isInWord);
  const end = start < 0 ? -1 : characters.findIndex((character, at) => at > start && !isInWord(character));
  return characters.slice(0, end < 0 ? undefined : end).join('').length;
}

const isWordCharacter = (character: string): boolean => WORD_CHARACTER.test(character);
const backwards = ({ text, cursor }: Draft): string[] => charactersOf(text.slice(0, cursor)).reverse();

const previousWord: Motion = (draft) => draft.cursor - lengthThroughWord(backwards(draft), isWordCharacter);
const previousSpace: Motion = (draft) =>
  draft.cursor - lengthThroughWord(backwards(draft), (character) => !SPACE.test(character));
const nextWord: Motion = ({ text, cursor }) =>
  cursor + lengthThroughWord(charactersOf(text.slice(cursor)), isWordCharacter);
const lineStart: Motion = ({ text, cursor }) => text.slice(0, cursor).lastIndexOf('\n') + 1;
const lineEnd: Motion = ({ text, cursor }) => `${text}\n`.indexOf('\n', cursor);

const MOVES: Record<string, Motion> = {
  left: previousCharacter,
  'ctrl-b': previousCharacter,
  right: nextCharacter,
  'ctrl-f': nextCharacter,
  'ctrl-left': previousWord,
  'alt-left': previousWord,
  'alt-b': previousWord,
  'ctrl-right': nextWord,
  'alt-right': nextWord,
  'alt-f': nextWord,
  home: lineStart,
  'ctrl-a': lineStart,
  end: lineEnd,
  'ctrl-e': lineEnd,
};

const DELETIONS: Record<string, Motion> = {
  backspace: previousCharacter,
  delete: nextCharacter,
  'ctrl-d': nextCharacter,
};

/** At the edge of a line, Ctrl-U and Ctrl-K take the line break, so that repeating them clears several lines. */
const CUTS: Record<string, Motion> = {
  'ctrl-u': (draft) => Math.min(lineStart(draft), previousCharacter(draft)),
  'ctrl-k': (draft) => Math.max(lineEnd(draft), nextCharacter(draft)),
  'ctrl-w': previousSpace,
  'alt-backspace': previousWord,
  'alt-d': nextWord,
  'ctrl-delete': nextWord,
};

/** Puts `inserted` in place of what lies between the cursor and `place`, and the cursor after it. */
export function replaceUpTo(draft: Draft, place: number, inserted: string): Draft {
  const before = draft.text.slice(0, Math.min(draft.cursor, place)) + inserted;
  const after = draft.text.slice(Math.max(draft.cursor, place));
  return { ...draft, text: before + after, cursor: before.length };
}

/** The draft after a key. A key that does not edit leaves it as it is. */
export function edit(draft: Draft, { name, text }: Key): Draft {
  if (text !== undefined) return replaceUpTo(draft, draft.cursor, text);
  if (name === 'ctrl-y') return replaceUpTo(draft, draft.cursor, draft.cut);
  if (MOVES[name]) return { ...draft, cursor: MOVES[name](draft) };
  if (DELETIONS[name]) return replaceUpTo(draft, DELETIONS[name](draft), '');
  if (!CUTS[name]) return draft;
  const place = CUTS[name](draft);
  const cut = draft.text.slice(Math.min(draft.cursor, place), Math.max(draft.cursor, place));
  return { ...replaceUpTo(draft, place, ''), cut: cut || draft.cut };
}
