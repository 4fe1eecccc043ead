// A server that has no parser for a model's reasoning passes it on as text, between tags. An answer may also quote
// such a tag, from a log for example, and must lose nothing by that.
import { openTail } from './open-tail.ts';

const MARKER = /(?<fence>```)|(?<opening><(?:think|thinking|thought)>|\[THINK\])|(?<closing><\/think>)/;
const CLOSING = /<\/(?:think|thinking|thought)>|\[\/THINK\]/;

export interface ThoughtOptions {
  /** The server's template may have opened a thought, so that the reply has only the closing tag. */
  mayLackOpening: boolean;
  /** That is likely enough to hold the reply back until it shows. */
  startsInThought: boolean;
}

/** Takes the reasoning out of a reply's text as it arrives. */
export class ThoughtFilter {
  /** The reply closed a thought that it had not opened. */
  sawLoneClosing = false;
  /** The text so far, without its thoughts. */
  answer = '';
  /** A `maybe-thought` is part of the answer unless it is closed. */
  #state: 'answer' | 'thought' | 'maybe-thought';
  #mayLackOpening: boolean;
  #pending = '';
  #held = '';
  /** The end of the answer's current line. */
  #line = '';
  #hasWords = false;
  #hadThought = false;
  #isInFence = false;

  constructor({ mayLackOpening, startsInThought }: ThoughtOptions) {
    this.#mayLackOpening = mayLackOpening;
    this.#state = startsInThought ? 'maybe-thought' : 'answer';
  }

  /** The server has sent reasoning apart from the text, so the text does not start with any. */
  reasoningCameApart(): void {
    this.#mayLackOpening = false;
    if (this.#state === 'maybe-thought' && this.#held + this.#pending === '') this.#state = 'answer';
  }

  /** Takes the next piece, and gives what of the answer can now be shown. */
  push(piece: string): string {
    this.#pending += piece;
    let shown = '';
    let before;
    do {
      before = this.#pending.length;
      if (this.#state === 'answer') shown += this.#readAnswer();
      else this.#skipThought();
    } while (this.#pending.length < before);
    return shown;
  }

  /** Gives the rest of the answer. A reply that is all one unclosed thought has none. */
  end(): string {
    const rest = this.#held + this.#pending;
    const isUnclosed = this.#state === 'thought' || (!this.#hasWords && rest.trimStart().startsWith('<think>'));
    return isUnclosed ? '' : this.#show(rest);
  }

  #show(text: string): string {
    const shown = this.#hadThought && !this.#hasWords ? text.trimStart() : text;
    this.answer += shown;
    this.#hasWords ||= shown.trim() !== '';
    this.#line = (this.#line + shown).slice(-20).replace(/^[^]*\n/, '');
    return shown;
  }

  /** Reads up to the next marker, and that marker. */
  #readAnswer(): string {
    const marker = MARKER.exec(this.#pending);
    const end = marker?.index ?? openTail(this.#pending, '`<[');
    const shown = this.#show(this.#pending.slice(0, end));
    this.#pending = this.#pending.slice(end + (marker?.[0].length ?? 0));
    if (!marker) return shown;

    const { fence, opening, closing } = marker.groups ?? {};
    if (fence) this.#isInFence = !this.#isInFence;
    if (opening && !this.#isInFence && this.#line.trim() === '') {
      this.#state = this.#hasWords ? 'maybe-thought' : 'thought';
      this.#held = opening;
      return shown;
    }
    // After a space or a quote, the tag is being spoken of.
    if (closing && this.#mayLackOpening && !this.#isInFence && !/[ `'"]$/.test(this.#line)) {
      this.sawLoneClosing = true;
      this.answer = '';
      this.#hasWords = false;
      this.#endThought();
      return '';
    }
    if (opening) this.#mayLackOpening = false;
    return shown + this.#show(marker[0]);
  }

  #skipThought(): void {
    const closing = CLOSING.exec(this.#pending);
    const end = closing ? closing.index + closing[0].length : openTail(this.#pending, '<[');
    this.#held += this.#pending.slice(0, end);
    this.#pending = this.#pending.slice(end);
    if (closing) this.#endThought();
  }

  #endThought(): void {
    this.#state = 'answer';
    this.#hadThought = true;
    this.#mayLackOpening = false;
    this.#held = '';
  }
}
