import { visible } from '@bowline/kit';
import { draftOf, edit, replaceUpTo } from '../terminal/editor/edit.ts';
import { drawDraft, moveByRow } from '../terminal/editor/layout.ts';
import type { Keyboard, MessageEditor } from '../terminal/keyboard.ts';
import { isWayOut, type Key } from '../terminal/keys.ts';
import { liveArea, type Frame, type Size } from '../terminal/live-area.ts';
import { writeLine } from '../terminal/output.ts';
import { isBareAnswer } from '../terminal/person.ts';
import { fitRow } from '../terminal/rows.ts';
import { remark } from '../terminal/sentences.ts';
import { isLive, paint, screenOf } from '../terminal/style.ts';
import { CompletionMenu, type Completer, type Completion } from './completion-menu.ts';
import type { InputHistory } from './input-history.ts';
import { isSlashCommand } from './slash.ts';

const PROMPT = paint('› ', 'cyan', 'bold');
const MOST_QUEUED_ROWS = 5;
const ROW_STEPS: Record<string, -1 | 1> = { up: -1, 'ctrl-p': -1, down: 1, 'ctrl-n': 1 };

/** The chat's editor. It takes keys during a turn too, and queues what is entered then. */
export class Composer implements MessageEditor {
  lastTypedAt = -Infinity;
  readonly #keyboard: Keyboard;
  readonly #history: InputHistory;
  readonly #complete: Completer;
  readonly #queue: string[] = [];
  /** Drafts that made way for a question, and messages that were taken off the queue. They come back at the prompt. */
  readonly #aside: string[] = [];
  #draft = draftOf('');
  #menu: CompletionMenu | undefined;
  /** Set while Tab's completions are on their way. The keys that follow it wait here, as in a shell. */
  #keysAfterTab: Key[] | undefined;
  /** Set if the last key was a Ctrl-C that found nothing to stop or clear. */
  #isWarnedOfLeaving = false;
  #wantsToLeave = false;
  /** Set while the chat waits at its prompt, and so not during a turn. */
  #wake: (() => void) | undefined;

  constructor(keyboard: Keyboard, history: InputHistory, complete: Completer) {
    this.#keyboard = keyboard;
    this.#history = history;
    this.#complete = complete;
  }

  get hasDraft(): boolean {
    return this.#draft.text !== '' || this.#keysAfterTab !== undefined;
  }

  get isAtPrompt(): boolean {
    return this.#wake !== undefined;
  }

  /** The next message, from the queue or the prompt, with its pastes still as marks. It gives `undefined` to leave. */
  next(signal: AbortSignal): Promise<string | undefined> {
    if (this.#queue.length > 0 || this.#wantsToLeave || signal.aborted) return Promise.resolve(this.#take(signal));
    this.#bringBack();
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#wake = undefined;
        signal.removeEventListener('abort', wake);
        resolve(this.#take(signal));
      };
      this.#wake = wake;
      signal.addEventListener('abort', wake);
      liveArea.draw();
    });
  }

  /** Takes the first message off the queue, and leaves it on the screen after a prompt. */
  #take(signal: AbortSignal): string | undefined {
    const message = signal.aborted ? undefined : this.#queue.shift();
    writeLine(process.stderr, PROMPT + visible(message ?? '').replaceAll('\n', '\n  '));
    return message;
  }

  unqueue(): void {
    this.#aside.push(...this.#queue.splice(0));
  }

  /** The model would take such a message for the answer to whatever it had asked by then. */
  dropEarlyAnswers(): void {
    for (const message of this.#queue.splice(0)) {
      if (isBareAnswer(message)) remark(`"${message}" came before the question, so it is no answer, and is not sent.`);
      else this.#queue.push(message);
    }
  }

  /** Puts what was set aside in the editor, before the draft. A command comes alone, since it works only so. */
  #bringBack(): void {
    const texts = this.#aside;
    if (texts.length === 0) return;
    if (this.hasDraft) texts.push(this.#draft.text);
    const firstCommand = texts.findIndex(isSlashCommand);
    const count = firstCommand < 0 ? texts.length : Math.max(firstCommand, 1);
    this.#setText(texts.splice(0, count).join('\n'));
  }

  #setText(text: string): void {
    this.#draft = draftOf(text, this.#draft.cut);
    this.#menu = undefined;
  }

  setAside(): void {
    while (this.#keysAfterTab) this.#stopCompleting();
    if (this.hasDraft) this.#aside.push(this.#draft.text);
    this.#setText('');
    this.lastTypedAt = -Infinity;
  }

  press(key: Key): void {
    const { name } = key;
    // One of the waiting keys may be another Tab.
    while (isWayOut(key) && this.#keysAfterTab) this.#stopCompleting();
    if (this.#keysAfterTab) {
      this.#keysAfterTab.push(key);
      return;
    }
    const menu = this.#menu;
    const step = ROW_STEPS[name];
    this.#menu = undefined;
    this.#wantsToLeave = false;
    if (name !== 'ctrl-c') this.#isWarnedOfLeaving = false;
    if (isWayOut(key)) this.#cancel(name, menu !== undefined);
    else if (name === 'ctrl-d' && !this.hasDraft) this.#leave();
    else {
      this.lastTypedAt = this.isAtPrompt ? -Infinity : performance.now();
      if (menu && (step || name === 'tab' || name === 'shift-tab'))
        this.#select(menu, step ?? (name === 'tab' ? 1 : -1));
      else if (name === 'tab') void this.#completeAtCursor();
      else if (step) this.#moveOrRecall(step);
      else if (name === 'enter' && !menu?.hasSelection) this.#enter();
      else this.#draft = edit(this.#draft, name === 'new-line' ? { name: 'text', text: '\n' } : key);
    }
  }

  #cancel(name: string, closesMenu: boolean): void {
    if (name === 'escape' && closesMenu) return;
    if (!this.isAtPrompt) return this.#keyboard.onInterrupt();
    if (name === 'escape') return;
    if (this.hasDraft || this.#aside.length > 0) {
      this.#draft = draftOf('', this.#draft.text);
      this.#bringBack();
    } else if (this.#isWarnedOfLeaving) this.#leave();
    else {
      this.#isWarnedOfLeaving = true;
      remark('Ctrl-C again, or Ctrl-D, leaves.');
    }
  }

  #leave(): void {
    this.#wantsToLeave = true;
    this.#wake?.();
  }

  #enter(): void {
    const { text, cursor } = this.#draft;
    if (text[cursor - 1] === '\\') {
      this.#draft = replaceUpTo(this.#draft, cursor - 1, '\n');
      return;
    }
    // A credential that was typed by hand is swapped here, before the queue or the history has it.
    const message = this.#keyboard.lift(text.trim());
    this.#setText('');
    if (message === '') return;
    this.#history.add(message);
    this.#queue.push(message);
    if (this.#wake) this.#wake();
    else if (!isLive(process.stderr)) remark(`queued: ${message}`);
  }

  #moveOrRecall(step: -1 | 1): void {
    const moved = moveByRow(this.#draft, step, PROMPT, screenOf(process.stderr).columns - 1);
    if (moved) {
      this.#draft = moved;
      return;
    }
    const queued = step < 0 && !this.hasDraft ? this.#queue.pop() : undefined;
    const recalled = queued ?? this.#history.recall(step, this.#draft.text);
    if (recalled !== undefined) this.#setText(recalled);
  }

  async #completeAtCursor(): Promise<void> {
    const keys: Key[] = [];
    this.#keysAfterTab = keys;
    const draft = this.#draft;
    const completions = await this.#complete(draft.text.slice(0, draft.cursor)).catch(() => []);
    const wasStopped = this.#keysAfterTab !== keys;
    if (wasStopped) return;
    if (this.#draft === draft && completions.length > 0) this.#offer(completions);
    this.#stopCompleting();
    liveArea.drawSoon();
  }

  #offer(completions: Completion[]): void {
    const menu = new CompletionMenu(completions);
    if (completions.length > 1) this.#menu = menu;
    if (completions.length === 1 || menu.common.length > this.#draft.cursor)
      this.#draft = replaceUpTo(this.#draft, 0, menu.common);
    if (this.#menu && !isLive(process.stderr)) remark(completions.map(({ label }) => label).join('  '));
  }

  /** Stops waiting for completions, and takes the keys that were typed meanwhile. */
  #stopCompleting(): void {
    const keys = this.#keysAfterTab ?? [];
    this.#keysAfterTab = undefined;
    for (const key of keys) this.press(key);
  }

  #select(menu: CompletionMenu, step: -1 | 1): void {
    this.#menu = menu;
    this.#draft = replaceUpTo(this.#draft, 0, menu.select(step));
  }

  draw(room: Size): Frame {
    const above = this.#drawWaiting(room);
    if (!this.isAtPrompt && !this.hasDraft) return { rows: above };
    const below = this.#menu?.draw({ ...room, rows: Math.floor(room.rows / 2) }) ?? [];
    const height = room.rows - above.length - below.length;
    const { rows, cursor } = drawDraft(this.#draft, PROMPT, { ...room, rows: height });
    return { rows: [...above, ...rows, ...below], cursor: { ...cursor, row: above.length + cursor.row } };
  }

  #drawWaiting({ columns, rows }: Size): string[] {
    const waiting = [
      ...this.#queue.map((text) => `queued: ${text}`),
      ...this.#aside.map((text) => `set aside: ${text}`),
    ];
    const most = Math.min(MOST_QUEUED_ROWS, Math.floor(rows / 3));
    if (most === 0) return [];
    const hidden = waiting.length - most + 1;
    const shown = hidden > 1 ? [`${hidden} earlier messages wait`, ...waiting.slice(hidden)] : waiting;
    return shown.map((text) => paint(fitRow(text.replaceAll('\n', ' ↵ '), columns), 'dim'));
  }
}
