import type { Answer, Form, FormValues, Question } from '@bowline/agent';
import { indent, oneLine, visible } from '@bowline/kit';
import { formField, hintFor, valueOf, type Field } from './form.ts';
import { Keyboard, type Dialog } from './keyboard.ts';
import { lineDialog } from './line-dialog.ts';
import { remark, writeLine } from './output.ts';
import { Picker, type Choice } from './picker.ts';
import { layOut } from './question.ts';
import { spinner } from './spinner.ts';
import { isLive, paint, screenOf } from './style.ts';

const YES = /^y(?:es)?$/i;
const NO = /^no?$/i;
const ALWAYS = /^a(?:lways)?$/i;
const VIEW = /^v$/i;

type Wording = Partial<Pick<Dialog<string>, 'title' | 'invitation'>>;

const say = (lines: string[]): void => writeLine(process.stderr, lines.join('\n'));

/** Whether the text is no more than an answer to a question. */
export const isBareAnswer = (text: string): boolean => [YES, NO, ALWAYS].some((answer) => answer.test(text));

/** Whoever is at the terminal. */
export class Person {
  readonly keyboard = new Keyboard();
  #lastDialogue: Promise<unknown> = Promise.resolve();

  /** Runs a dialogue with the spinner paused. One that begins meanwhile waits its turn. */
  #converse<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#lastDialogue.then(() => spinner.holdDuring(work));
    this.#lastDialogue = result.catch(() => {});
    return result;
  }

  /** Gives `undefined` on Esc and Ctrl-D, and on Ctrl-C, which also stops whatever is under way. */
  async #read(prompt: string, signal: AbortSignal, wording: Wording = {}): Promise<string | undefined> {
    const line = await this.keyboard.converse({ ...lineDialog(prompt), ...wording }, signal);
    return line === undefined ? undefined : this.keyboard.pastes.expand(line).trim();
  }

  async #confirm(question: string, signal: AbortSignal, byDefault = false): Promise<boolean> {
    const title = visible(question);
    const typed = await this.#read(`${paint(title, 'bold')} ${byDefault ? '[Y/n]' : '[y/N]'} `, signal, { title });
    return typed === '' ? byDefault : YES.test(typed ?? '');
  }

  async #readAnswer(title: string, invitation: string[], signal: AbortSignal): Promise<string> {
    const typed = await this.#read(`${paint(title, 'bold')} [y/N] `, signal, { title, invitation });
    return typed ?? '';
  }

  /** Asks a question whose answer is yes or no. Enter alone gives `byDefault`, and Esc or Ctrl-C is always a no. */
  confirm(question: string, signal: AbortSignal, byDefault = false): Promise<boolean> {
    return this.#converse(() => this.#confirm(question, signal, byDefault));
  }

  /** Asks for a line of text, trimmed. It gives `undefined` on Esc, Ctrl-C or Ctrl-D. */
  ask(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    return this.#converse(() => this.#read(`${paint(visible(prompt.trimEnd()), 'bold')} `, signal));
  }

  /** Has the person pick one of the choices, and gives its value. It gives `undefined` on Esc, Ctrl-C or Ctrl-D. */
  pick<Value>(title: string, choices: readonly Choice<Value>[], signal: AbortSignal): Promise<Value | undefined> {
    return this.#converse(async () => {
      const picked = isLive(process.stderr)
        ? await this.keyboard.converse(new Picker(title, choices), signal)
        : await this.#pickByNumber(title, choices, signal);
      // What is queued was written for a choice that has not been made.
      if (!picked) this.keyboard.editor?.unqueue();
      return picked?.value;
    });
  }

  /** For a terminal that cannot redraw a list. */
  async #pickByNumber<Value>(title: string, choices: readonly Choice<Value>[], signal: AbortSignal) {
    const rows = choices.map(({ label, hint = '' }, at) => `${at + 1}. ${visible(oneLine(`${label} ${hint}`))}`);
    say([visible(title), ...rows]);
    while (true) {
      const typed = await this.#read('Its number, or Enter for none: ', signal);
      if (!typed) return undefined;
      const choice = choices[Number(typed) - 1];
      if (choice) return choice;
    }
  }

  async #page(rows: string[], signal: AbortSignal): Promise<void> {
    const size = Math.max(screenOf(process.stderr).rows - 1, 1);
    for (let from = 0; from < rows.length; from += size) {
      say(rows.slice(from, from + size));
      const left = Math.max(rows.length - from - size, 0);
      const prompt =
        left > 0 ? `${left} more lines. Enter: next page · q: enough ` : 'The end. Enter: back to the question ';
      const typed = await this.#read(paint(prompt, 'dim'), signal);
      if (typed !== '') return;
    }
  }

  /** Shows a call's preview, and asks for a yes. */
  readonly approve = (question: Question): Promise<Answer> => this.#converse(() => this.#approve(question));

  async #approve(question: Question): Promise<Answer> {
    const { body, footer, prompt } = layOut(question, paint, screenOf(process.stderr));
    say(['', ...body]);
    while (true) {
      const typed = await this.#readAnswer(prompt, footer, question.signal);
      if (YES.test(typed)) return { approved: true };
      if (typed === '' || NO.test(typed)) return { approved: false };
      if (VIEW.test(typed)) {
        await this.#page(body, question.signal);
      } else if (ALWAYS.test(typed)) {
        if (question.canRemember) return { approved: true, always: true };
        remark('This question is asked every time.');
      } else {
        return { approved: false, reason: typed };
      }
    }
  }

  /** Has the person fill in a server's form. It gives `undefined` if they decline. */
  readonly fill = (form: Form): Promise<FormValues | undefined> => this.#converse(() => this.#fill(form));

  async #fill({ source, message, fields, required, signal }: Form): Promise<FormValues | undefined> {
    say(['', paint(`${visible(source)} asks:`, 'bold'), indent(visible(message), '│ ')]);
    if (!(await this.#confirm('Answer it?', signal))) return undefined;
    const values: FormValues = {};
    for (const [name, schema] of Object.entries(fields)) {
      const answer = await this.#readField(name, formField.parse(schema), required.includes(name), signal);
      if (!answer) return undefined;
      if (answer.value !== undefined) values[name] = answer.value;
    }
    return values;
  }

  /** Asks until the answer fits. It gives no `value` for a field left empty, and `undefined` if the person gives up. */
  async #readField(
    name: string,
    field: Field,
    isRequired: boolean,
    signal: AbortSignal,
  ): Promise<{ value?: FormValues[string] } | undefined> {
    if (field.description) remark(field.description);
    const mayBeEmpty = !isRequired || field.default !== undefined;
    while (true) {
      const typed = await this.#read(visible(`${field.title ?? name} (${hintFor(field)}): `), signal);
      if (typed === undefined) return undefined;
      if (typed === '' && mayBeEmpty) return {};
      const value = typed === '' ? undefined : valueOf(typed, field);
      if (value !== undefined) return { value };
    }
  }
}
