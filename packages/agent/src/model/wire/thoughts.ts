// A server that has no parser for a model's reasoning passes it on as text, between tags.
import { openTail } from './open-tail.ts';

/** Only at the start of a line, so that an answer can speak of the tag. */
const OPENING = /(?<=\n[ \t]*)<(?:think|thinking|thought)>|(?<=\n)\[THINK\]/;
const CLOSING = /<\/(?:think|thinking|thought)>|\[\/THINK\]/;
const LONE_CLOSING = /(?<=\n)<\/think>/;

/** Takes the reasoning out of a reply's text as it arrives. */
export class ThoughtFilter {
  /** The reply closed a thought that it had not opened, since the server's template opens it. */
  sawLoneClosing = false;
  /** The text so far, without its thoughts. */
  answer = '';
  #pending = '';
  /** `maybe-thought` is the start of a reply from a server whose template opens the thought. */
  #state: 'answer' | 'thought' | 'maybe-thought';
  #hadThought = false;
  /** What is held back as a possible thought. */
  #held = '';
  /** The end of the answer so far, which tells whether a line has just begun. */
  #lastShown = '';

  constructor(startsInThought: boolean) {
    this.#state = startsInThought ? 'maybe-thought' : 'answer';
  }

  /** Takes the next piece, and gives what of the answer can now be shown. */
  push(piece: string): string {
    this.#pending += piece;
    let shown = '';
    let before;
    do {
      before = this.#pending;
      if (this.#state === 'answer') shown += this.#readAnswer();
      else this.#skipThought();
    } while (this.#pending !== before);
    return shown;
  }

  /** Gives the rest of the answer. A thought that was never closed is no answer. */
  end(): string {
    if (this.#state === 'thought') return '';
    const rest = this.#held + this.#pending;
    return this.#state === 'maybe-thought' && OPENING.test(`\n${rest}`) ? '' : this.#show(rest);
  }

  #show(text: string): string {
    const shown = this.#hadThought && this.answer === '' ? text.trimStart() : text;
    this.answer += shown;
    return shown;
  }

  #readAnswer(): string {
    const lead = /(?:^|\n)[ \t]*$/.test(this.#lastShown) ? '\n' : '.';
    const text = lead + this.#pending;
    const opening = OPENING.exec(text);
    const closing = this.#hadThought ? null : LONE_CLOSING.exec(text);

    if (closing && (!opening || closing.index < opening.index)) {
      this.sawLoneClosing = true;
      this.#hadThought = true;
      this.answer = '';
      this.#pending = text.slice(closing.index + closing[0].length);
      return '';
    }
    const end = opening?.index ?? openTail(text, '<[');
    this.#pending = text.slice(end + (opening?.[0].length ?? 0));
    const piece = text.slice(1, end);
    this.#lastShown = (this.#lastShown + piece).slice(-20);
    if (opening) {
      this.#state = 'thought';
      this.#hadThought = true;
    }
    return this.#show(piece);
  }

  #skipThought(): void {
    const closing = CLOSING.exec(this.#pending);
    if (closing) {
      this.#pending = this.#pending.slice(closing.index + closing[0].length);
      this.#state = 'answer';
      this.#hadThought = true;
      this.#held = '';
      return;
    }
    const end = openTail(this.#pending, '<[');
    if (this.#state === 'maybe-thought') this.#held += this.#pending.slice(0, end);
    this.#pending = this.#pending.slice(end);
  }
}
