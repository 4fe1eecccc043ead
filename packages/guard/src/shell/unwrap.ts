import { type Command, dynamic, isFlag, literal, programOf, type Scope, setOf, type Word } from './command.ts';
import { joined, leadingOptions, type Option } from './options.ts';
import {
  BUILDERS,
  DISPATCHERS,
  INTERPRETERS,
  PACKAGE_VERBS,
  REMOTE_RUNNERS,
  SHELLS,
  TAKES_DATA,
  type Wrapper,
  WRAPPERS,
} from './wrappers.ts';

/** What one command starts in its turn. */
export interface Started {
  commands?: (readonly Word[])[];
  /** Lines for a shell. */
  scripts?: Word[];
  scope?: Partial<Scope>;
  doubt?: string;
  transparent?: boolean;
}

/** The programs that the caller has rules for. */
export interface Watched {
  kubectl: ReadonlySet<string>;
  has(program: string): boolean;
}

const named = (options: Option[], names = ''): Option[] => {
  const wanted = setOf(names);
  return options.filter(({ name }) => wanted.has(name));
};

const fromInput = ({ input }: Command): Word[] => (input ? [input] : []);

function wrapped(command: Command, wrapper: Wrapper): Started {
  const valued = setOf(`${wrapper.valued ?? ''} ${wrapper.script ?? ''}`);
  const first = leadingOptions(command.args, valued);
  // `ssh host -t …` and `su user -c …` take options after the operand too.
  const second = leadingOptions(first.rest.slice(wrapper.operands ?? 0), valued);
  const options = [...first.options, ...second.options];
  if (named(first.options, wrapper.inert).length > 0) return { transparent: true };

  const alters = named(options, wrapper.alters).length > 0;
  const place = wrapper.place ?? (alters ? 'altered' : undefined);
  const assigned = new Map(place ? [] : command.assigned);
  let words = second.rest;
  if (wrapper.assigns) {
    const count = words.findIndex(({ value }) => !/^[^\s=$`]+=/.test(value));
    for (const word of count < 0 ? words : words.slice(0, count)) {
      const name = word.value.slice(0, word.value.indexOf('='));
      assigned.set(name, { ...word, value: word.value.slice(name.length + 1), text: word.text.slice(name.length + 1) });
    }
    words = count < 0 ? [] : words.slice(count);
  }
  const started: Started = {
    scope: { assigned, ...(place && { place }), ...(wrapper.repeats && { late: true }) },
    transparent: wrapper.transparent === true && !alters,
  };

  const scripts = named(options, wrapper.script).flatMap(({ value }) => value ?? []);
  if (scripts.length > 0) return { ...started, scripts: [joined([...scripts, ...words])] };
  if (words.length === 0) return { ...started, scripts: wrapper.shell ? fromInput(command) : [] };
  if (wrapper.joins && named(options, wrapper.direct).length === 0) return { ...started, scripts: [joined(words)] };
  return { ...started, commands: [words] };
}

/** A script file is not read. One that the line itself makes up is. */
function scriptFile(command: Command, file: Word | undefined): Started {
  if (!file || /^(-|\/dev\/stdin|\/dev\/fd\/\d+|\/proc\/self\/fd\/\d+)$/.test(file.value)) {
    return { scripts: fromInput(command) };
  }
  return file.value.startsWith('<(') ? { doubt: 'it runs the output of another command' } : {};
}

const SHELL_VALUED = setOf('-o -O --rcfile --init-file');

function shell(command: Command): Started {
  // `+e` and `+o name` are options too.
  const args = command.args.map((word) => (/^\+\w+$/.test(word.value) ? literal(`-${word.value.slice(1)}`) : word));
  const { options, rest } = leadingOptions(args, SHELL_VALUED);
  // It only checks the syntax. Another option could take that back.
  if (
    options.length === 1 &&
    command.args[0]?.value === '-n' &&
    /^(ba|da|z)?sh$/.test(command.program) &&
    rest.length < 2
  )
    return {};
  if (named(options, '-c --command').length > 0) {
    const plain = options.every(({ name }) => /^-[ceuxo]$/.test(name));
    return { scripts: rest.slice(0, 1), transparent: plain && /^(ba|da)?sh$/.test(command.program) };
  }
  if (rest[0]?.kind === 'dynamic' && programOf(rest[0]) === undefined) {
    return { doubt: 'what it gives to a shell is known only when it runs' };
  }
  return scriptFile(command, named(options, '-s').length > 0 ? undefined : rest[0]);
}

const filledIn = (words: readonly Word[], mark: string): Word[] =>
  words.map((word) => (word.value.includes(mark) ? { ...word, kind: 'dynamic' } : word));

const XARGS_VALUED = setOf(`-a -d -E -I -J -L -n -P -R -S -s --arg-file --delimiter --max-args --max-procs --max-chars
  --process-slot-var`);

function xargs({ args }: Command): Started {
  const { options, rest } = leadingOptions(args, XARGS_VALUED);
  const [replace] = named(options, '-I -J -i --replace');
  const words = replace ? filledIn(rest, replace.value?.value ?? '{}') : [...rest, dynamic('…')];
  return {
    commands: rest.length > 0 ? [words] : [],
    scope: { late: true, input: undefined },
    transparent: named(options, '--process-slot-var').length === 0,
  };
}

function find({ args }: Command): Started {
  const commands: Word[][] = [];
  let open: Word[] | undefined;
  for (const word of args) {
    if (!open) {
      if (/^-(exec|ok)(dir)?$/.test(word.value)) commands.push((open = []));
    } else if (word.value === ';' || (word.value === '+' && open.at(-1)?.value === '{}')) open = undefined;
    else open.push(word);
  }
  const moves = args.some(({ value }) => /^-(exec|ok)dir$/.test(value));
  return {
    commands: commands.map((words) => filledIn(words, '{}')),
    scope: { late: true, ...(moves && { place: 'altered' }) },
  };
}

const PARALLEL_VALUED = setOf('-a -j -n -N -I -P -S --jobs --arg-file --sshlogin --delay --timeout --halt --colsep');

function parallel({ args }: Command): Started {
  const { rest } = leadingOptions(args, PARALLEL_VALUED);
  return {
    doubt: '`parallel` puts its commands together when it runs',
    scripts: [joined(rest)],
    scope: { late: true },
  };
}

function git({ args }: Command): Started {
  const after = (pattern: RegExp): Word[] => {
    const at = args.findIndex(({ value }) => pattern.test(value));
    return at < 0 ? [] : args.slice(at + 1);
  };
  const has = (name: string): boolean => args.some(({ value }) => value === name);
  if (args.some(({ value }, at) => value.startsWith('alias.') && args[at - 1]?.value === '-c')) {
    return { doubt: 'it defines a git alias' };
  }
  const scope = { place: 'altered', late: true } as const;
  if (has('rebase')) return { scope, scripts: after(/^(-x|--exec)$/).slice(0, 1) };
  if (has('bisect')) return { scope, commands: [after(/^run$/)] };
  if (has('submodule')) return { scope, scripts: [joined(leadingOptions(after(/^foreach$/), setOf('')).rest)] };
  return {};
}

const SPECIAL = new Map<string, (command: Command) => Started>([
  ...[...SHELLS].map((name) => [name, shell] as const),
  ['.', (command) => scriptFile(command, command.args[0])],
  ['source', (command) => scriptFile(command, command.args[0])],
  ['alias', ({ args }) => (args.some(({ value }) => value.includes('=')) ? { doubt: 'it defines an alias' } : {})],
  ['eval', ({ args }) => ({ doubt: 'it uses `eval`', scripts: [joined(args)] })],
  ['hash', ({ args }) => (args.some(({ value }) => /^-\w*p/.test(value)) ? { doubt: 'it renames a program' } : {})],
  ['trap', ({ args }) => ({ scripts: args.filter((word) => !isFlag(word)).slice(0, 1), scope: { late: true } })],
  ['find', find],
  ['git', git],
  ['parallel', parallel],
  ['xargs', xargs],
]);

function namesKubectlInCode({ program, args, input }: Command, watched: Watched): boolean {
  const interprets = INTERPRETERS.test(program);
  if (!interprets && !DISPATCHERS.has(program)) return false;
  return [...args, ...(input ? [input] : [])].some(
    ({ value }) =>
      (interprets ? /system|exec|spawn|popen|subprocess|shell|qx|%x|`|\| *"|\| *getline/i : /\s/).test(value) &&
      value.split(/[^\w.-]+/).some((word) => watched.kubectl.has(word)),
  );
}

/** No table lists every wrapper, so an unknown program is taken to run any watched program among its arguments. */
function* guesses(args: readonly Word[], hasInput: boolean, watched: Watched): Generator<readonly Word[]> {
  for (const [at, word] of args.entries()) {
    const program = isFlag(word) ? undefined : programOf(word);
    if (program === undefined || program === '.' || program === 'source') continue;
    const runs = WRAPPERS.has(program) || SPECIAL.has(program) || watched.has(program);
    if (runs && (at + 1 < args.length || hasInput || SHELLS.has(program))) yield args.slice(at);
  }
}

/** The arguments that look like a line for a shell, and name a watched program. */
function quotedLines({ program, args }: Command, watched: Watched): Word[] {
  const remotely = REMOTE_RUNNERS.programs.has(program) && args.some(({ value }) => REMOTE_RUNNERS.verbs.has(value));
  if (!remotely && !DISPATCHERS.has(program)) return [];
  return args
    .map((word) => ({ ...word, value: word.value.replace(/^--[\w-]+=/, '') }))
    .filter(({ value }) => /\s/.test(value) && value.split(/[^\w.-]+/).some((word) => watched.has(word)));
}

const CONTAINERS = setOf('docker podman nerdctl crictl docker-compose lxc incus vagrant multipass limactl gcloud tsh');
const MAX_GUESSES = 32;

function guessed(command: Command, args: readonly Word[], watched: Watched, remote: boolean): Started {
  const commands: (readonly Word[])[] = [];
  const scope = { guessed: true, assigned: new Map(), place: remote ? 'remote' : 'altered' } as const;
  for (const words of guesses(args, Boolean(command.input?.text), watched)) {
    if (commands.push(words) > MAX_GUESSES)
      return { doubt: `\`${command.program}\` is given too many programs to follow` };
  }
  return { commands, scope };
}

export function unwrap(command: Command, watched: Watched): Started {
  const { program, args } = command;
  const wrapper = WRAPPERS.get(program);
  if (wrapper) return wrapped(command, wrapper);
  const special = SPECIAL.get(program);
  if (special) return special(command);
  if (watched.kubectl.has(program)) {
    const at = args.findIndex(({ value }) => value === '--' || value === 'rsh');
    return at < 0 ? {} : guessed(command, args.slice(at + 1), watched, true);
  }
  const verb = args[0]?.value ?? '';
  if (TAKES_DATA.has(program) || PACKAGE_VERBS.has(verb)) return {};
  if (BUILDERS.programs.has(program) && BUILDERS.verbs.has(verb)) return {};
  if (namesKubectlInCode(command, watched)) return { doubt: `it hands \`${program}\` code that names kubectl` };
  const scripts = quotedLines(command, watched);
  return { ...guessed(command, args, watched, scripts.length > 0 || CONTAINERS.has(program)), scripts };
}
