import { listSome, matchesAnyGlob, matchesGlob, oneLine, visible } from '@bowline/kit';
import { writeLine } from '../terminal/output.ts';
import type { Person } from '../terminal/person.ts';
import type { Choice } from '../terminal/picker.ts';
import { paint, screenOf } from '../terminal/style.ts';
import { LineWrapper } from '../terminal/wrap.ts';

/** Up to this many names, each has a question of its own. More are chosen in one line. */
const MOST_SINGLE_QUESTIONS = 5;
const MOST_NAMES_SHOWN = 60;

export interface Selection {
  names: string[];
  /** The same names as they were typed, which may be as globs. */
  globs: string[];
}

export interface SelectionQuestions {
  /** Answered with yes or no. */
  aboutOne: (name: string) => string;
  /** Answered with a list. */
  aboutMany: string;
  /** The name that Enter alone chooses. */
  byDefault?: string | undefined;
}

function showOnStderr(text: string): void {
  const wrapper = new LineWrapper(paint, screenOf(process.stderr).columns);
  writeLine(process.stderr, wrapper.add([{ text, looks: [] }]));
}

/** The questions of `bowline init`. Once the signal has fired each of them throws, so that Ctrl-C passes for no answer. */
export class Dialogue {
  readonly signal: AbortSignal;
  readonly #person: Pick<Person, 'confirm' | 'ask' | 'pick'>;
  readonly #show: (text: string) => void;

  constructor(person: Pick<Person, 'confirm' | 'ask' | 'pick'>, signal: AbortSignal, show = showOnStderr) {
    this.#person = person;
    this.signal = signal;
    this.#show = show;
  }

  heading(title: string): void {
    this.signal.throwIfAborted();
    this.#show(`\n${paint(title, 'bold', 'cyan')}`);
  }

  say(text: string): void {
    this.#show(visible(oneLine(text)));
  }

  async #unlessStopped<Answer>(asking: Promise<Answer>): Promise<Answer> {
    const answer = await asking;
    this.signal.throwIfAborted();
    return answer;
  }

  confirm(question: string, byDefault: boolean): Promise<boolean> {
    return this.#unlessStopped(this.#person.confirm(oneLine(question), this.signal, byDefault));
  }

  ask(prompt: string): Promise<string | undefined> {
    return this.#unlessStopped(this.#person.ask(oneLine(prompt), this.signal));
  }

  /** With one name there is nothing to ask. */
  pick(title: string, names: string[]): Promise<string | undefined> {
    if (names.length === 1) return Promise.resolve(names[0]);
    const choices = names.map((name): Choice<string> => ({ label: name, value: name }));
    return this.#unlessStopped(this.#person.pick(title, choices, this.signal));
  }

  /** Has the person choose any number of the names, none of which may hold a `*` or a `?`. */
  async select(names: string[], questions: SelectionQuestions): Promise<Selection> {
    if (names.length > MOST_SINGLE_QUESTIONS) return this.#selectInOneLine(names, questions);
    const chosen: string[] = [];
    for (const name of names) {
      if (await this.confirm(questions.aboutOne(name), name === questions.byDefault)) chosen.push(name);
    }
    return { names: chosen, globs: chosen };
  }

  async #selectInOneLine(names: string[], { aboutMany, byDefault }: SelectionQuestions): Promise<Selection> {
    this.say(listSome(names, MOST_NAMES_SHOWN));
    const defaults = names.filter((name) => name === byDefault);
    while (true) {
      const typed = await this.ask(`${aboutMany} Names or globs, * for all, - for none [${defaults[0] ?? '-'}]:`);
      if (typed === undefined || typed === '-') return { names: [], globs: [] };
      const globs = typed === '' ? defaults : splitNames(typed, names);
      const unknown = globs.filter((glob) => !names.some((name) => matchesGlob(glob, name)));
      if (unknown.length === 0) return { names: names.filter((name) => matchesAnyGlob(globs, name)), globs };
      this.say(`Nothing is named ${listSome(unknown)}.`);
    }
  }
}

/** Commas or spaces part the names, but a context's name may hold a space. */
function splitNames(typed: string, names: string[]): string[] {
  const parts = typed.split(',').map((part) => part.trim());
  const words = parts.flatMap((part) => (names.includes(part) ? [part] : part.split(/\s+/)));
  return [...new Set(words.filter(Boolean))];
}
