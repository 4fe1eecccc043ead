import { matchesGlob } from '@bowline/kit';
import { kubectlNames } from '../settings.ts';
import { type Command, isFlag, type Line, setOf, type Word } from '../shell/command.ts';
import { operandsBegin } from '../shell/options.ts';
import { readLine, spellings, TooComplex } from '../shell/read.ts';
import { hasSideEffects, isHarmlessVariable, isReadOnly, isSystemProgram } from './read-only.ts';

const kubectl = kubectlNames();

function read(text: string, watched: readonly Command[] = []): Line | undefined {
  try {
    return readLine(text, { kubectl, has: (program) => watched.some((command) => command.program === program) });
  } catch (error) {
    if (error instanceof TooComplex) return undefined;
    throw error;
  }
}

/** A rule always covers what follows its words, so the `:*` or ` *` that other hosts need is dropped. */
const commandsOf = (pattern: string): Command[] => read(pattern.replace(/[: ]\*\s*$/, ''))?.commands ?? [];

const fits = (pattern: Word, value: string): boolean =>
  pattern.kind === 'glob' ? matchesGlob(pattern.value, value) : pattern.value === value;

function covers(rule: Command, command: Command): boolean {
  const same = (pattern: Word | undefined, word: Word | undefined): boolean =>
    pattern !== undefined && word !== undefined && word.kind !== 'dynamic' && fits(pattern, word.value);
  return (
    (same(rule.name, command.name) || (rule.name.value === command.program && isSystemProgram(command))) &&
    rule.args.every((pattern, at) => same(pattern, command.args[at])) &&
    [...command.assigned].every(([name, value]) => isHarmlessVariable(name) || same(rule.assigned.get(name), value))
  );
}

const MOVES = setOf('cd pushd popd');

/**
 * For `allow` rules: whether every command of the line begins with the words of some pattern, such as `git status`.
 * `cd` and wrappers such as `timeout` need no rule, nor do read-only commands if the line is `sandboxed`.
 * A line that writes a file by redirection, or cannot be read for certain, is never covered.
 */
export function coveredByRules(text: string, patterns: readonly string[], { sandboxed = false } = {}): boolean {
  const line = read(text);
  if (!line || line.doubts.length > 0 || hasSideEffects(line)) return false;
  const rules = patterns.flatMap(commandsOf).filter((rule) => !rule.guessed);
  const commands = line.commands.filter((command) => !command.guessed);
  const hasRule = (command: Command): boolean => rules.some((rule) => covers(rule, command));
  const needsNoRule = (command: Command): boolean =>
    (sandboxed || command.transparent || MOVES.has(command.program)) && isReadOnly(command);
  return commands.some(hasRule) && commands.every((command) => hasRule(command) || needsNoRule(command));
}

function hasFlag(args: readonly Word[], flag: Word): boolean {
  if (args.some(({ value }) => fits(flag, value) || value.startsWith(`${flag.value}=`))) return true;
  const letters = args.flatMap(({ value }) => /^-([a-z]+)$/i.exec(value)?.[1] ?? []).join('');
  return (
    /^-[a-z]+$/i.test(flag.value) &&
    flag.value
      .slice(1)
      .split('')
      .every((letter) => letters.includes(letter))
  );
}

function catches(rule: Command, command: Command): boolean {
  const program = rule.name.kind === 'glob' ? fits(rule.name, command.program) : rule.program === command.program;
  if (!program) return false;
  const args = command.args.flatMap((word) => {
    const [, flag, value] = /^(--[\w-]+)=(.*)$/s.exec(word.value) ?? [];
    return flag && value ? [word, { ...word, value: flag }, { ...word, value }] : word;
  });
  const firstFlag = rule.args.findIndex(isFlag);
  const leading = firstFlag < 0 ? rule.args : rule.args.slice(0, firstFlag);
  const mayBe = (pattern: Word) => (word: Word) => word.kind === 'dynamic' || fits(pattern, word.value);
  return (
    operandsBegin(args, leading.map(mayBe)) &&
    rule.args.slice(leading.length).every((word) => (isFlag(word) ? hasFlag(args, word) : args.some(mayBe(word))))
  );
}

/**
 * For `deny` and `ask` rules: whether any command of the line may be the pattern's, behind any wrapper or path,
 * with its flags in any order. A line that cannot be read for certain matches if it holds the pattern's words.
 */
export function matchesRule(text: string, pattern: string): boolean {
  const rules = commandsOf(pattern).filter((rule) => rule.depth === 0);
  const line = read(text, rules);
  if (!line) return true;
  if (line.commands.some((command) => rules.some((rule) => catches(rule, command)))) return true;
  if (line.doubts.length === 0) return false;
  const words = new Set(spellings(text, line).flatMap((spelling) => spelling.split(/[^\w.-]+/)));
  return rules.some(({ program, args }) => words.has(program) && args.every(({ value }) => text.includes(value)));
}

/** The programs that a line runs, by file name in lower case, as far as they can be told. */
export function programsIn(text: string): string[] {
  return [...new Set(read(text)?.commands.flatMap(({ program, guessed }) => (program && !guessed ? program : [])))];
}
