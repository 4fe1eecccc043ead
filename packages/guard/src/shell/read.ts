import * as bash from 'unbash';
import { type Command, dynamic, type Line, literal, programOf, type Scope, setOf, type Word } from './command.ts';
import { unwrap, type Watched } from './unwrap.ts';

/** Linux refuses a longer argument, so `bash -c` could not run a longer line. */
export const MAX_LINE_LENGTH = 128 * 1024;
const MAX_DEPTH = 32;
const MAX_SUBSTITUTION_DEPTH = 100;
const MAX_WORDS = 500_000;

/** The line is past a limit, and was not read to its end. */
export class TooComplex extends Error {}

function kindOf(parts: readonly bash.WordPart[] = []): Word['kind'] {
  const kinds = parts.map((part): Word['kind'] => {
    if (part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted') return 'literal';
    if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') return kindOf(part.parts);
    return part.type === 'Glob' ? 'glob' : 'dynamic';
  });
  return kinds.includes('dynamic') ? 'dynamic' : kinds.includes('glob') ? 'glob' : 'literal';
}

function toWord(node: bash.Word | bash.Assignment): Word {
  if (node.type === 'Assignment') return dynamic(node.text);
  return { value: node.value, text: node.text, kind: kindOf(node.parts) };
}

/** What these redirections put on standard input, given what was there. */
function inputAfter(redirects: readonly bash.Redirection[], input: Word | undefined): Word | undefined {
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      const { text, parts } = redirect.body;
      const value = parts?.map((part) => (part.type === 'Literal' ? part.value : part.text)).join('') ?? text;
      input = { value, text, kind: kindOf(parts) };
    } else if (redirect.type === 'HereString') input = redirect.target && toWord(redirect.target);
    else if (redirect.target?.value.startsWith('<(')) input = dynamic('');
  }
  return input;
}

function writesTo({ operator, target }: bash.Redirect): string | undefined {
  const file = target?.value ?? '';
  // bash opens a connection for these names, in either direction.
  if (operator === '<')
    return kindOf(target?.parts) === 'dynamic' || /^\/dev\/(tcp|udp)\//.test(file) ? file : undefined;
  if (operator.endsWith('&') && /^(\d+-?|-)$/.test(file)) return undefined;
  return /^\/dev\/(null|stdout|stderr)$/.test(file) ? undefined : file;
}

/** What a command plainly prints, as far as the line spells that out. */
function printedBy({ program, args, input }: Command): string[] {
  if (program === 'cat') return input ? [input.value] : [];
  return program === 'echo' || program === 'printf' ? args.map(({ value }) => value) : [];
}

const PASSES_ON = setOf('echo printf set');
const SETS_VARIABLES = setOf('export declare typeset local readonly unset read mapfile readarray');
/** bash runs a substitution in an array index even when it was quoted, once the text is used as a number or a name. */
const QUOTED_SUBSCRIPT = /\w\[[^[\]]*(\$\(|`)/;

class Reader {
  readonly line: Line = { commands: [], sideEffects: [], doubts: [], looseFlags: new Set() };
  readonly #watched: Watched;
  #words = 0;

  constructor(watched: Watched) {
    this.#watched = watched;
  }

  script({ value, kind }: Word, scope: Scope): void {
    if (kind === 'dynamic') this.line.doubts.push('what it gives to a shell is known only when it runs');
    this.#visit(bash.parse(value), scope);
  }

  #children(node: bash.SyntaxNode, scope: Scope): void {
    bash.forEachChild(node, (child) => this.#visit(child, scope));
  }

  #visit(node: bash.SyntaxNode, scope: Scope): void {
    switch (node.type) {
      case 'Script':
        if (node.errors?.[0]) this.line.doubts.push(`its syntax is bad (${node.errors[0].message})`);
        break;
      case 'Command':
        return this.#simpleCommand(node, scope);
      case 'Pipeline':
        return this.#pipeline(node, scope);
      case 'Redirected':
        for (const redirect of node.redirects) this.#visit(redirect, scope);
        return this.#visit(node.command, { ...scope, input: inputAfter(node.redirects, scope.input) });
      case 'Statement':
        return this.#children(node, node.background ? { ...scope, late: true } : scope);
      case 'For':
      case 'Select':
        this.#sideEffect('variable', node.name.value);
        for (const word of node.wordlist ?? []) this.#looseFlags(word.value);
        return this.#children(node, { ...scope, late: true });
      case 'While':
      case 'ArithmeticFor':
        return this.#children(node, { ...scope, late: true });
      case 'Function':
      case 'Coproc':
        return this.#children(node, {
          ...scope,
          late: true,
          place: farther(scope.place, 'altered'),
          input: dynamic(''),
        });
      case 'ProcessSubstitution':
        return this.#children(node, { ...scope, late: true, input: node.operator === '>' ? dynamic('') : scope.input });
      case 'Assignment':
        this.#sideEffect('variable', node.name);
        this.#looseFlags(node.text);
        break;
      case 'Redirect': {
        const file = writesTo(node);
        if (file !== undefined) this.#sideEffect('file', file);
        break;
      }
      case 'ParameterExpansion':
        if (node.text.endsWith('@P}')) this.line.doubts.push('it expands a variable as a prompt');
        if (node.operation?.operator.endsWith('=')) this.#sideEffect('variable', node.parameter);
        this.#looseFlags(node.text.replace(/^\$\{\w+:?[-=+]/, ''));
        break;
      case 'BraceExpansion':
      case 'HereDocBody':
        this.#looseFlags(node.text);
        break;
      case 'HereString':
        this.#looseFlags(node.target?.value ?? '');
        break;
      case 'Word':
        if (QUOTED_SUBSCRIPT.test(node.value) && kindOf(node.parts) === 'literal') {
          this.line.doubts.push('it quotes a substitution inside an array index');
        }
        break;
      default:
    }
    this.#children(node, scope);
  }

  #pipeline({ commands }: bash.Pipeline, scope: Scope): void {
    const late = scope.late || commands.length > 1;
    let { input } = scope;
    for (const command of commands) {
      const before = this.line.commands.length;
      this.#visit(command, { ...scope, late, input });
      input = { ...dynamic(''), text: this.line.commands.slice(before).flatMap(printedBy).join('\n') };
    }
  }

  #simpleCommand(node: bash.Command, scope: Scope): void {
    if (!node.name) return this.#children(node, scope);
    const assigned = new Map(scope.assigned);
    bash.forEachChild(node, (child) => {
      if (child.type !== 'Assignment' || child.pos > (node.name?.pos ?? 0)) return this.#visit(child, scope);
      // An assignment before a command is that command's alone.
      const plain = child.value.type === 'Word' && !child.append;
      assigned.set(child.name, plain ? toWord(child.value) : dynamic(child.text));
      this.#looseFlags(child.text);
      this.#children(child, scope);
    });
    const input = inputAfter(node.redirects, scope.input);
    this.#command([node.name, ...node.args].map(toWord), { ...scope, assigned, input });
  }

  #command([name, ...args]: readonly Word[], scope: Scope): void {
    if (!name) return;
    this.#words += args.length + 1;
    if (scope.depth > MAX_DEPTH) throw new TooComplex(`it nests more than ${MAX_DEPTH} wrappers`);
    if (this.#words > MAX_WORDS) throw new TooComplex('it holds too many commands');
    const program = programOf(name);
    if (program === undefined) this.line.doubts.push('the program to run is known only when it runs');

    const command: Command = { ...scope, program: program ?? '', name, args, transparent: false };
    this.line.commands.push(command);
    for (const { value } of args) {
      if (PASSES_ON.has(command.program)) this.#looseFlags(value);
      if (SETS_VARIABLES.has(command.program) && !value.startsWith('-'))
        this.#sideEffect('variable', value.replace(/=.*/s, ''));
    }

    const started = unwrap(command, this.#watched);
    command.transparent = started.transparent ?? false;
    if (started.doubt) this.line.doubts.push(started.doubt);
    const place = farther(scope.place, started.scope?.place ?? 'here');
    const inner = { ...scope, ...started.scope, place, depth: scope.depth + 1 };
    for (const words of started.commands ?? []) this.#command(words, inner);
    for (const script of started.scripts ?? []) {
      this.script(script, script === scope.input ? { ...inner, input: undefined } : inner);
    }
  }

  #sideEffect(kind: 'variable' | 'file', name: string): void {
    this.line.sideEffects.push({ kind, name, before: this.line.commands.length });
  }

  #looseFlags(text: string): void {
    for (const [flag] of text.matchAll(/(?<![\w./-])--?[a-z][\w-]*/gi)) this.line.looseFlags.add(flag);
  }
}

const farther = (a: Scope['place'], b: Scope['place']): Scope['place'] => (a === 'remote' || b === 'here' ? a : b);

/** Counted before parsing, since the parser's time grows with the square of the depth. */
function checkNesting(text: string): void {
  let depth = 0;
  for (const [mark] of text.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    depth = mark.length === 2 ? depth + 1 : Math.max(depth - 1, 0);
    if (depth > MAX_SUBSTITUTION_DEPTH)
      throw new TooComplex(`it nests more than ${MAX_SUBSTITUTION_DEPTH} substitutions`);
  }
}

/** Every command that a line runs, in order, a wrapper before what it wraps. Throws `TooComplex`. */
export function readLine(text: string, watched: Watched, place: Scope['place'] = 'here'): Line {
  if (text.length > MAX_LINE_LENGTH) throw new TooComplex(`it is longer than ${MAX_LINE_LENGTH / 1024} KiB`);
  checkNesting(text);
  const reader = new Reader(watched);
  const scope = { assigned: new Map(), place, late: false, guessed: false, input: undefined, depth: 0 };
  try {
    reader.script(literal(text), scope);
  } catch (error) {
    throw error instanceof RangeError ? new TooComplex('it is nested too deeply') : error;
  }
  return reader.line;
}

/** The forms in which to look for a word in a line that could not be read for certain. */
export function spellings(text: string, line: Line): string[] {
  const decoded = line.commands.flatMap(({ name, args }) => [name, ...args]).map(({ value }) => value);
  return [text, text.replace(/['"\\]/g, ''), text.replace(/\\[nt]/g, ' '), decoded.join(' ')];
}
