import { createInterface, emitKeypressEvents, type Key as Keypress } from 'node:readline';
import { PassThrough, type Readable } from 'node:stream';

/** An Esc that nothing follows for this long is the key itself, and not the start of another key's sequence. */
const ESCAPE_WAIT_MS = 50;
const PASTE_END = '\x1b[201~';
/** The start of a key in xterm's "modifyOtherKeys" form. Node ends the sequence here, before the key's code. */
const MODIFIED_KEY_START = /^\x1b\[27;\d;$/;
/** Alt-Enter, and Enter with Shift, Alt or Ctrl as kitty, xterm and Konsole send it. */
const MODIFIED_ENTER = /^\x1b(?:\r|\[13;\du|\[27;\d;13~|OM)$/;

/**
 * `name` is `text` for what is typed and `paste` for what is pasted. Otherwise it is such as `enter`, `new-line`,
 * `escape`, `up`, `ctrl-a` or `alt-left`.
 */
export interface Key {
  name: string;
  text?: string;
}

function keyOf({ sequence = '', name, ctrl, meta, shift }: Keypress): Key {
  if (MODIFIED_ENTER.test(sequence)) return { name: 'new-line' };
  if (sequence === '\r') return { name: 'enter' };
  if (sequence === '\n') return { name: 'ctrl-j' };
  if (name === 'escape') return { name };
  if (/^\P{Cc}+$/u.test(sequence)) return { name: 'text', text: sequence };
  return { name: [ctrl && 'ctrl', meta && 'alt', shift && 'shift', name].filter(Boolean).join('-') };
}

/** Turns what a terminal sends into keys. A paste is one key, however it arrives. */
export class KeyDecoder {
  readonly #onKey: (key: Key) => void;
  #paste: string[] | undefined;
  #modifiedKey = '';
  #previous = '';

  constructor(input: Readable, onKey: (key: Key) => void) {
    this.#onKey = onKey;
    // Node takes the time to wait from an interface, which has no other use here.
    emitKeypressEvents(input, createInterface({ input: new PassThrough(), escapeCodeTimeout: ESCAPE_WAIT_MS }));
    input.on('keypress', (_text, keypress: Keypress) => this.#decode(keypress));
  }

  get isInPaste(): boolean {
    return this.#paste !== undefined;
  }

  #decode(keypress: Keypress): void {
    const { sequence = '', name } = keypress;
    const endsCrLf = this.#previous === '\r' && sequence === '\n';
    this.#previous = sequence;
    if (this.#paste) this.#addToPaste(this.#paste, sequence);
    else if (name === 'paste-start') this.#paste = [];
    else if (this.#modifiedKey || MODIFIED_KEY_START.test(sequence)) this.#addToModifiedKey(sequence);
    else if (!endsCrLf) this.#onKey(keyOf(keypress));
  }

  /** On a slow link, the mark of a paste's end may arrive in pieces. */
  #addToPaste(paste: string[], sequence: string): void {
    paste.push(sequence);
    if (!sequence.endsWith('~') || !paste.slice(-PASTE_END.length).join('').endsWith(PASTE_END)) return;
    this.#paste = undefined;
    this.#onKey({ name: 'paste', text: paste.join('').slice(0, -PASTE_END.length) });
  }

  #addToModifiedKey(sequence: string): void {
    const isFirst = this.#modifiedKey === '';
    this.#modifiedKey += sequence;
    if (isFirst || /^\d$/.test(sequence)) return;
    const key = keyOf({ sequence: this.#modifiedKey });
    this.#modifiedKey = '';
    this.#onKey(key);
  }
}

/** Whether the key stops what is under way. */
export const isWayOut = ({ name }: Key): boolean => name === 'escape' || name === 'ctrl-c';
