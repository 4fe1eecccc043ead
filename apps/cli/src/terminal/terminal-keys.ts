import { KeyDecoder, type Key } from './keys.ts';

type Listener = (key: Key) => void;

/** The keys of stdin, which must be a terminal. They go to whoever took them last. */
class TerminalKeys {
  readonly #listeners: Listener[] = [];
  #decoder: KeyDecoder | undefined;

  get isInPaste(): boolean {
    return this.#decoder?.isInPaste ?? false;
  }

  /** Until the last listener gives the keys back, the terminal neither echoes them nor waits for a line's end. */
  take(listener: Listener): void {
    this.#decoder ??= new KeyDecoder(process.stdin, (key) => this.#listeners.at(-1)?.(key));
    this.#listeners.push(listener);
    process.stdin.setRawMode(true).resume();
  }

  giveBack(listener: Listener): void {
    const at = this.#listeners.indexOf(listener);
    if (at < 0) return;
    this.#listeners.splice(at, 1);
    if (this.#listeners.length === 0) process.stdin.setRawMode(false).pause();
  }
}

export const terminalKeys = new TerminalKeys();
