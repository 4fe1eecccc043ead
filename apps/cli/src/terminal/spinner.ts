import { oneLine } from '@bowline/kit';
import { liveArea, type Size } from './live-area.ts';
import { fitRow } from './rows.ts';
import { isLive, paint, widthOf } from './style.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 80;
const MOST_LINES = 5;
/** A narrower screen has no room for the hint. */
const LEAST_COLUMNS_FOR_HINT = 50;

/** Says what is under way, at the bottom of the terminal. */
class Spinner {
  /** Stands after the text, such as which key stops the work. */
  hint = '';
  #timer: NodeJS.Timeout | undefined;
  #text = '';
  #lines: readonly string[] = [];
  #startedAt = 0;
  #frame = 0;
  #held = false;

  constructor() {
    liveArea.activity = (room) => this.#draw(room);
  }

  /** Starts the spinner, or changes its text, whose further lines stand under it. Without a terminal it does nothing. */
  show(text: string): void {
    if (!isLive(process.stderr)) return;
    const [first = '', ...others] = text.split('\n');
    this.#text = oneLine(first);
    this.#lines = others.slice(-MOST_LINES);
    if (this.#timer) return;
    this.#startedAt = performance.now();
    this.#timer = setInterval(() => {
      this.#frame++;
      liveArea.draw();
    }, FRAME_MS).unref();
  }

  /** Work that is over before the first frame shows no spinner. */
  #draw({ columns }: Size): string[] {
    if (this.#held || this.#frame === 0) return [];
    const seconds = Math.floor((performance.now() - this.#startedAt) / 1000);
    const elapsed = seconds > 1 ? `${seconds} s · ` : '';
    const hint = this.hint && columns >= LEAST_COLUMNS_FOR_HINT ? ` · ${this.hint}` : '';
    const text = fitRow(elapsed + this.#text, columns - 2 - widthOf(hint)) + hint;
    const frame = FRAMES.charAt(this.#frame % FRAMES.length);
    const lines = this.#lines.map((line) => paint(fitRow(`  ${line}`, columns), 'dim'));
    return [`${paint(frame, 'cyan')} ${paint(text, 'dim')}`, ...lines];
  }

  stop(): void {
    if (!this.#timer) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#frame = 0;
    liveArea.draw();
  }

  /** Keeps the spinner off the screen while `work` runs. */
  async holdDuring<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#held = true;
    liveArea.draw();
    try {
      return await work();
    } finally {
      this.#held = false;
      // The time that a person took is not the work's.
      this.#startedAt = performance.now();
    }
  }
}

export const spinner = new Spinner();

/** Shows what is being waited for. */
export function withSpinner<Result>(text: string, work: Promise<Result>): Promise<Result> {
  spinner.show(text);
  return work.finally(() => spinner.stop());
}
