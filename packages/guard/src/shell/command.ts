/** One word of a command, with its quoting removed. */
export interface Word {
  value: string;
  /** As it was typed. */
  text: string;
  /** `dynamic` is known only when the line runs: a variable, a substitution, what `xargs` adds. */
  kind: 'literal' | 'glob' | 'dynamic';
}

/** What a command inherits from the syntax and the wrappers around it. */
export interface Scope {
  assigned: ReadonlyMap<string, Word>;
  /** `altered`: this machine, but another user, environment or folder. */
  place: 'here' | 'altered' | 'remote';
  /** It may run after commands that stand behind it: in a loop, a function or the background. */
  late: boolean;
  /** It was found among the arguments of a program that may or may not run them. */
  guessed: boolean;
  /** Its standard input, where the line gives any. A pipe has no value, and as its text what is echoed into it. */
  input: Word | undefined;
  /** How many wrappers it is behind. */
  depth: number;
}

export interface Command extends Scope {
  /** The file name alone, in lower case, since macOS and Windows find `RM` too. */
  program: string;
  name: Word;
  args: readonly Word[];
  /** It does nothing but start the commands listed after it, as `timeout` does. */
  transparent: boolean;
}

/** Something that a line does beside running commands. `before` counts the commands that precede it. */
export interface SideEffect {
  kind: 'variable' | 'file';
  name: string;
  before: number;
}

export interface Line {
  commands: Command[];
  sideEffects: SideEffect[];
  /** Why the commands may not be all that the line runs. */
  doubts: string[];
  /** Flags that lie about in assignments, `echo` and the like, from where a dynamic word could pick them up. */
  looseFlags: Set<string>;
}

export const isFlag = ({ value }: Word): boolean => value.length > 1 && value.startsWith('-');

export const literal = (value: string): Word => ({ value, text: value, kind: 'literal' });

export const dynamic = (value: string): Word => ({ value, text: value, kind: 'dynamic' });

/** `kubectl1.31`, `kubectl-v1.31.0`, `microk8s.kubectl` and the image `kubectl:1.31` are all kubectl. */
const KUBECTL_BUILD = /^(microk8s\.)?kubectl([-_.]?v?\d[\d.]*|:[\w.-]+)?$/;

export const programAt = (path: string): string =>
  path
    .slice(path.lastIndexOf('/') + 1)
    .toLowerCase()
    .replace(/\.exe$/, '')
    .replace(KUBECTL_BUILD, 'kubectl');

/** The program that a word names, or undefined if only running the line would tell. */
export function programOf({ value, kind }: Word): string | undefined {
  if (kind !== 'literal' && !/\/[\w.+-]+$/.test(value)) return undefined;
  return programAt(value);
}

/** A set from a list written as one string, which keeps the rule tables short. */
export const setOf = (names: string): ReadonlySet<string> => new Set(names.match(/\S+/g));
