import type { Key } from './keys.ts';
import { terminalKeys } from './terminal-keys.ts';

/** The alternate screen, with no cursor. Leaving it brings back what the terminal showed before. */
const ENTER = '\x1b[?1049h\x1b[?25l';
const LEAVE = '\x1b[?25h\x1b[?1049l';
const HOME = '\x1b[H';
const CLEAR_ROW = '\x1b[2K';

interface Listeners {
  /** Gets a character, or a name such as `up` or `ctrl-c`. */
  onKey: (key: string) => void;
  onResize: () => void;
}

/** Takes the whole terminal, and its keys, until it is closed or the process ends. */
export class FullScreen {
  readonly #onResize: () => void;
  readonly #onKey: (key: Key) => void;
  #isOpen = true;

  constructor({ onKey, onResize }: Listeners) {
    this.#onResize = onResize;
    this.#onKey = ({ name, text }) => onKey(text ?? name);
    if (process.stdin.isTTY) terminalKeys.take(this.#onKey);
    process.stdout.on('resize', onResize).write(ENTER);
    process.once('exit', this.close);
  }

  /** The rows must be safe for a terminal, and fit it. */
  draw(rows: readonly string[]): void {
    if (this.#isOpen) process.stdout.write(HOME + rows.map((row) => CLEAR_ROW + row).join('\r\n'));
  }

  readonly close = (): void => {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    process.off('exit', this.close);
    process.stdout.off('resize', this.#onResize).write(LEAVE);
    terminalKeys.giveBack(this.#onKey);
  };
}
