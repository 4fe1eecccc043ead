import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Form, FormValues, Question } from '@bowline/agent';
import { indent, visible } from '@bowline/kit';
import { formField, hintFor, valueOf } from './form.ts';
import { INTERRUPTED, Keyboard } from './keyboard.ts';
import { remark, writeLine } from './output.ts';
import { layOut } from './question.ts';
import { spinner } from './spinner.ts';
import { paint, screenOf } from './style.ts';

/** Long enough for keys that were typed before a question to be read, and so kept from answering it. */
const SETTLE_MS = 30;
const YES = /^y(?:es)?$/i;

const say = (lines: string[]): void => writeLine(process.stderr, lines.join('\n'));

/** Whoever is at the terminal. */
export class Person {
  readonly keyboard = new Keyboard();

  liftWith(lift: (text: string) => string): void {
    this.keyboard.lift = lift;
  }

  #attend<Result>(work: () => Promise<Result>): Promise<Result> {
    return spinner.holdDuring(async () => {
      this.keyboard.hold();
      await sleep(SETTLE_MS);
      return work();
    });
  }

  /** Gives `undefined` on Ctrl-D, and on Ctrl-C, which also stops whatever is under way. */
  async #read(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    const line = await this.keyboard.readLine(prompt, { signal });
    if (line === INTERRUPTED) this.keyboard.onInterrupt();
    return typeof line === 'string' ? this.keyboard.expand(line).trim() : undefined;
  }

  async #confirm(question: string, signal: AbortSignal): Promise<boolean> {
    return YES.test((await this.#read(`${paint(question, 'bold')} [y/N] `, signal)) ?? '');
  }

  confirm(question: string, signal: AbortSignal): Promise<boolean> {
    return this.#attend(() => this.#confirm(question, signal));
  }

  async #page(rows: string[], signal: AbortSignal): Promise<void> {
    const size = Math.max(screenOf(process.stderr).rows - 1, 1);
    for (let from = 0; from < rows.length; from += size) {
      say(rows.slice(from, from + size));
      const left = Math.max(rows.length - from - size, 0);
      const prompt =
        left > 0 ? `${left} more lines. Enter: next page · q: enough ` : 'The end. Enter: back to the question ';
      if ((await this.#read(paint(prompt, 'dim'), signal)) !== '') return;
    }
  }

  readonly approve = (question: Question): Promise<Answer> =>
    this.#attend(async () => {
      const { body, footer } = layOut(question, paint, screenOf(process.stderr));
      say(['', ...body]);
      for (;;) {
        say(footer);
        const typed =
          (await this.#read(`${paint(`Approve ${visible(question.tool)}?`, 'bold')} [y/N] `, question.signal)) ?? '';
        if (/^v$/i.test(typed)) await this.#page(body, question.signal);
        else if (YES.test(typed)) return { approved: true };
        else if (!/^a(?:lways)?$/i.test(typed))
          return { approved: false, reason: typed.replace(/^no?$/i, '') || undefined };
        else if (question.canRemember) return { approved: true, always: true };
        else remark('This question is asked every time.');
      }
    });

  readonly fill = ({ source, message, fields, required, signal }: Form): Promise<FormValues | undefined> =>
    this.#attend(async () => {
      say(['', paint(`${visible(source)} asks:`, 'bold'), indent(visible(message), '│ ')]);
      if (!(await this.#confirm('Answer it?', signal))) return undefined;
      const values: FormValues = {};
      for (const [name, schema] of Object.entries(fields)) {
        const field = formField.parse(schema);
        if (field.description) remark(field.description);
        const mayBeEmpty = !required.includes(name) || field.default !== undefined;
        for (;;) {
          const typed = await this.#read(visible(`${field.title ?? name} (${hintFor(field)}): `), signal);
          if (typed === undefined) return undefined;
          const value = typed === '' ? undefined : valueOf(typed, field);
          if (value !== undefined) values[name] = value;
          if (value !== undefined || (typed === '' && mayBeEmpty)) break;
        }
      }
      return values;
    });
}
