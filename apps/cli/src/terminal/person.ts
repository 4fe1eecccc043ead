import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Answer, Form, FormValues, Question } from '@bowline/agent';
import { indent, visible } from '@bowline/kit';
import { formField, hintFor, valueOf } from './form.ts';
import { INTERRUPTED, Keyboard } from './keyboard.ts';
import { remark, writeLine } from './output.ts';
import { layOut } from './question.ts';
import { spinner } from './spinner.ts';
import { paint } from './style.ts';

/** Long enough for keys that were typed before a question to be read, and so kept from answering it. */
const SETTLE_MS = 30;
const YES = /^y(?:es)?$/i;

const say = (lines: string[]): void => writeLine(process.stderr, lines.join('\n'));
const rowsOf = (line: string): number =>
  Math.ceil(stripVTControlCharacters(line).length / (process.stderr.columns || 80)) || 1;
const screenRows = (): number => process.stderr.rows || 24;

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

  async #page(lines: string[], signal: AbortSignal): Promise<void> {
    let rows = 0;
    for (const [index, line] of lines.entries()) {
      if (rows > 0 && rows + rowsOf(line) >= screenRows()) {
        if (
          (await this.#read(
            paint(`${lines.length - index} more lines. Enter: next page · q: enough `, 'dim'),
            signal,
          )) !== ''
        )
          return;
        rows = 0;
      }
      say([line]);
      rows += rowsOf(line);
    }
  }

  readonly approve = (question: Question): Promise<Answer> =>
    this.#attend(async () => {
      const { body, footer } = layOut(question, paint);
      const isLong = [...body, ...footer].reduce((rows, line) => rows + rowsOf(line), 1) > screenRows();
      const overflow = `The preview has ${body.length - 2} lines, and does not fit on the screen. v: view it by pages`;
      say(['', ...body]);
      for (;;) {
        say(isLong ? [paint(overflow, 'yellow', 'bold'), ...footer] : footer);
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
