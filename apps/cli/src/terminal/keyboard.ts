import {
  clearScreenDown,
  createInterface,
  emitKeypressEvents,
  moveCursor,
  type Interface,
  type Key,
} from 'node:readline';
import { PassThrough } from 'node:stream';
import { routeOutput } from './output.ts';
import { isLive } from './style.ts';

const LONGEST_INLINE_PASTE = 1000;
export const PASTE_MARK = /\[paste (\d+): \d+ lines?\]/g;

export const INTERRUPTED = Symbol('Ctrl-C on an empty line');
export const ENDED = Symbol('Ctrl-D, or the signal');

export interface LineOptions {
  signal: AbortSignal;
  /** Newest first. */
  history?: readonly string[];
  completions?: readonly string[];
  /** Take what was typed while nothing was being asked. Never for a question. */
  typeAhead?: boolean;
}

type Stroke = [text: string | undefined, key: Key | undefined];

/** The terminal's keys. A paste arrives whole, so that a credential in it is lifted before it is even echoed. */
export class Keyboard {
  lift = (text: string): string => text;
  /** Ctrl-C while no line is being read. */
  onInterrupt = (): void => void process.kill(process.pid, 'SIGINT');
  readonly #pastes: string[] = [];
  readonly #ahead: Stroke[] = [];
  #editor: Interface | undefined;
  #pasting: string | undefined;
  #held = false;

  /** From here on, nothing that is typed is echoed unless a line is being read. */
  hold(): void {
    if (this.#held) return;
    this.#held = true;
    emitKeypressEvents(process.stdin);
    process.stdin.setRawMode(true).on('keypress', this.#onKey).resume();
    if (isLive(process.stderr)) process.stderr.write('\x1b[?2004h');
    process.once('exit', this.release);
  }

  readonly release = (): void => {
    if (!this.#held) return;
    this.#held = false;
    process.off('exit', this.release);
    process.stdin.off('keypress', this.#onKey).setRawMode(false).pause();
    if (isLive(process.stderr)) process.stderr.write('\x1b[?2004l');
  };

  readonly #onKey = (text: string | undefined, key: Key): void => {
    if (key.name === 'paste-start') this.#pasting = '';
    else if (key.name === 'paste-end') this.#endPaste();
    else if (this.#pasting !== undefined) this.#pasting += key.sequence ?? '';
    else if (!this.#editor && key.ctrl && key.name === 'c') {
      this.#ahead.length = 0;
      this.onInterrupt();
    } else this.#deliver([text, key]);
  };

  #endPaste(): void {
    const text = this.lift((this.#pasting ?? '').replace(/\r\n?/g, '\n').replace(/\n+$/, ''));
    this.#pasting = undefined;
    if (text.length <= LONGEST_INLINE_PASTE && !/[\p{Cc}\p{Cf}]/u.test(text)) return this.#deliver([text, undefined]);
    const lines = text.split('\n').length;
    this.#deliver([`[paste ${this.#pastes.push(text)}: ${lines} line${lines > 1 ? 's' : ''}]`, undefined]);
  }

  #deliver(stroke: Stroke): void {
    if (this.#editor) this.#editor.write(stroke[0] ?? '', stroke[1]);
    else this.#ahead.push(stroke);
  }

  /** A line with its pastes in place of their marks. */
  expand(line: string): string {
    return line.replace(PASTE_MARK, (mark, number: string) => this.#pastes[Number(number) - 1] ?? mark);
  }

  readLine(prompt: string, options: LineOptions): Promise<string | typeof INTERRUPTED | typeof ENDED> {
    const { signal, history = [], completions = [], typeAhead } = options;
    if (signal.aborted) return Promise.resolve(ENDED);
    this.hold();
    const output = process.stderr;
    const editor = createInterface({
      input: new PassThrough(),
      output,
      prompt,
      terminal: true,
      history: [...history],
      historySize: history.length + 1,
      completer: (line: string) => [completions.filter((word) => line && word.startsWith(line)), line],
    });
    this.#editor = editor;
    routeOutput((write) => {
      const { rows, cols } = editor.getCursorPos();
      moveCursor(output, -cols, -rows);
      clearScreenDown(output);
      write();
      output.write('\n'.repeat(rows));
      editor.prompt(true);
    });

    return new Promise((resolve) => {
      const finish = (answer: string | typeof INTERRUPTED | typeof ENDED): void => {
        this.#editor = undefined;
        routeOutput();
        signal.removeEventListener('abort', end);
        editor.off('close', end).close();
        if (typeof answer !== 'string') output.write('\n');
        resolve(answer);
      };
      const end = (): void => finish(ENDED);
      const interrupt = (): void => {
        if (editor.line === '') return finish(INTERRUPTED);
        for (const name of ['e', 'u']) editor.write('', { ctrl: true, name });
      };
      signal.addEventListener('abort', end);
      editor
        .on('line', finish)
        .on('close', end)
        .on('SIGINT', interrupt)
        .on('SIGTSTP', () => {});
      editor.prompt();
      if (typeAhead) for (const stroke of this.#ahead.splice(0)) this.#deliver(stroke);
    });
  }
}
