import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { isWayOut, type Key } from './keys.ts';
import { liveArea, type Frame, type Size } from './live-area.ts';
import { Pastes } from './pastes.ts';
import { fitRow, splitAtWords } from './rows.ts';
import { isLive, paint } from './style.ts';
import { terminalKeys } from './terminal-keys.ts';

const BRACKETED_PASTE_ON = '\x1b[?2004h';
const BRACKETED_PASTE_OFF = '\x1b[?2004l';
/** Somebody who has just queued a message may be starting on the next one, so a question waits for this pause. */
const PAUSE_MS = 1000;
const RECHECK_MS = 30;
const FINISH_FIRST = 'Your keys still go to your message. Enter: queue it · Ctrl-S: set it aside and answer · Esc: no';

/** Something that takes keys, and shows itself at the bottom of the screen. */
export interface KeyReader {
  press(key: Key): void;
  draw(room: Size): Frame;
}

/** Takes the keys for one answer. */
export interface Dialog<Result> {
  /** What it asks, without colours. */
  title: string;
  /** Lines that invite an answer. They are written only once the dialog has the keys. */
  invitation?: string[];
  /** Gives the result once there is one. */
  press(key: Key): { result: Result | undefined } | undefined;
  draw(room: Size): Frame;
  /** What stays on the screen afterwards. */
  summary(result: Result | undefined): string;
}

/** Takes the keys while no dialog does: the chat's editor. */
export interface MessageEditor extends KeyReader {
  /** Whether a message has been begun, and not entered. */
  readonly hasDraft: boolean;
  /** When the last key was typed during a turn, by `performance.now()`. */
  readonly lastTypedAt: number;
  /** Keeps the draft for the next prompt. */
  setAside(): void;
  /** Keeps the queued messages from being sent until the user enters them again. */
  unqueue(): void;
  /** Takes each lone "y" or "n" off the queue: it was meant for a question that did not have the keys yet. */
  dropEarlyAnswers(): void;
}

/** A dialog that is on the screen. */
interface OpenDialog extends KeyReader, Pick<Dialog<unknown>, 'title' | 'invitation'> {
  hasKeys: boolean;
}

/**
 * Reads the terminal's keys, and decides who gets them. A dialog never gets a key that was meant for a message. A paste
 * arrives whole, so that a credential in it is swapped before it is even echoed.
 */
export class Keyboard {
  /** Swaps the credentials in a text for placeholders. */
  lift = (text: string): string => text;
  /** Stops whatever is under way. */
  onInterrupt = (): void => {
    process.kill(process.pid, 'SIGINT');
  };
  /** Called on Ctrl-O. */
  onExpand = (): void => {};
  editor: MessageEditor | undefined;
  readonly pastes = new Pastes();
  #dialog: OpenDialog | undefined;
  #held = false;
  /** Set while the keys are read that were typed before the terminal was taken over. */
  #isCatchingUp = false;

  /** Takes the terminal over. It resolves once what was typed before has been read. */
  async hold(): Promise<void> {
    if (this.#held) return;
    this.#held = true;
    terminalKeys.take(this.#onKey);
    if (isLive(process.stderr)) process.stderr.write(BRACKETED_PASTE_ON);
    process.once('exit', this.release);
    liveArea.input = (room) => this.#draw(room);
    this.#isCatchingUp = true;
    await readWaitingKeys();
    this.#isCatchingUp = false;
  }

  /** Gives the terminal back as it was. */
  readonly release = (): void => {
    if (!this.#held) return;
    this.#held = false;
    process.off('exit', this.release);
    liveArea.input = () => ({ rows: [] });
    liveArea.draw();
    terminalKeys.giveBack(this.#onKey);
    if (isLive(process.stderr)) process.stderr.write(BRACKETED_PASTE_OFF);
  };

  /** Shows a dialog until it has a result. It gives `undefined` on Esc, on Ctrl-C, and when `signal` aborts. */
  converse<Result>(dialog: Dialog<Result>, signal: AbortSignal): Promise<Result | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const finish = (result: Result | undefined): void => {
        this.#dialog = undefined;
        signal.removeEventListener('abort', giveUp);
        liveArea.write(process.stderr, `${dialog.summary(result)}\n`);
        this.editor?.dropEarlyAnswers();
        resolve(result);
      };
      const giveUp = (): void => finish(undefined);
      const press = (key: Key): void => {
        const ending = isWayOut(key) ? { result: undefined } : dialog.press(key);
        if (ending) finish(ending.result);
        if (key.name === 'ctrl-c') this.onInterrupt();
      };
      signal.addEventListener('abort', giveUp);
      const { title, invitation } = dialog;
      this.#dialog = { title, invitation, hasKeys: false, press, draw: (room) => dialog.draw(room) };
      void this.#giveKeysTo(this.#dialog);
    });
  }

  /** Waits until nobody is in the middle of typing, since their next keys may be "y" and Enter. */
  async #giveKeysTo(dialog: OpenDialog): Promise<void> {
    await this.hold();
    await readWaitingKeys();
    const cannotShowNotice = !isLive(process.stderr);
    if (cannotShowNotice && this.editor?.hasDraft) liveArea.write(process.stderr, `${FINISH_FIRST}\n`);
    while (this.#dialog === dialog && this.#isTyping()) {
      liveArea.drawSoon();
      await sleep(RECHECK_MS);
      await readWaitingKeys();
    }
    if (this.#dialog !== dialog) return;
    this.editor?.dropEarlyAnswers();
    if (dialog.invitation) liveArea.write(process.stderr, `${dialog.invitation.join('\n')}\n`);
    dialog.hasKeys = true;
    liveArea.draw();
  }

  #isTyping(): boolean {
    if (terminalKeys.isInPaste) return true;
    const { editor } = this;
    return editor !== undefined && (editor.hasDraft || performance.now() - editor.lastTypedAt < PAUSE_MS);
  }

  readonly #onKey = (decoded: Key): void => {
    const key = this.#interpret(decoded);
    const dialog = this.#dialog;
    if (key.name === 'ctrl-o') this.onExpand();
    else if (key.name === 'ctrl-l') liveArea.clearScreen();
    else if (dialog && (dialog.hasKeys || isWayOut(key))) dialog.press(key);
    else if (dialog && key.name === 'ctrl-s') this.editor?.setAside();
    else if (this.editor) this.editor.press(key);
    else if (key.name === 'ctrl-c') this.onInterrupt();
    liveArea.drawSoon();
  };

  #interpret(key: Key): Key {
    if (key.name === 'paste') {
      const pasted = (key.text ?? '').replace(/\r\n?/g, '\n').replace(/\n+$/, '');
      return { name: 'text', text: this.pastes.add(this.lift(pasted)) };
    }
    if (key.name !== 'ctrl-j') return key;
    // Enter arrives as Ctrl-J from a dumb terminal, from any terminal until it has been taken over, and from a script
    // that answers a question.
    const isEnter = this.#isCatchingUp || !isLive(process.stderr) || this.#dialog?.hasKeys;
    return { name: isEnter ? 'enter' : 'new-line' };
  }

  #draw(room: Size): Frame {
    const dialog = this.#dialog;
    if (dialog?.hasKeys) return dialog.draw(room);
    if (!this.editor) return { rows: [] };
    const notice = dialog ? this.#whyWaiting(dialog, room).slice(0, room.rows - 1) : [];
    const { rows, cursor } = this.editor.draw({ ...room, rows: room.rows - notice.length });
    return { rows: [...notice, ...rows], cursor: cursor && { ...cursor, row: notice.length + cursor.row } };
  }

  #whyWaiting({ title }: OpenDialog, { columns }: Size): string[] {
    if (!this.#isTyping()) return [];
    if (!this.editor?.hasDraft) return [paint(fitRow('The question comes when you pause.', columns), 'yellow')];
    const advice = splitAtWords(FINISH_FIRST, columns).map((row) => paint(row, 'yellow'));
    return [paint(fitRow(`Waiting: ${title}`, columns), 'dim'), ...advice];
  }
}

/** Resolves once the keys that have arrived by now have been read: the event loop polls between two immediates. */
async function readWaitingKeys(): Promise<void> {
  await setImmediate();
  await setImmediate();
}
