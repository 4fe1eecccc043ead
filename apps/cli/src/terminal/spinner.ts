import { oneLine, shorten, visible } from '@bowline/kit';
import { isLive, paint, screenOf } from './style.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 80;

/** The terminal's last line, while something is under way. */
class Spinner {
  #timer: NodeJS.Timeout | undefined;
  #text = '';
  #frame = 0;
  #drawn = false;
  #held = false;

  show(text: string): void {
    if (!isLive(process.stderr)) return;
    this.#text = visible(oneLine(text));
    if (!this.#timer) this.#frame = 0;
    this.#timer ??= setInterval(() => this.#draw(), FRAME_MS).unref();
  }

  #draw(): void {
    if (this.#held) return;
    const seconds = Math.floor((this.#frame * FRAME_MS) / 1000);
    // No character is wider than its bytes, so the line cannot wrap.
    const text = shorten(`${seconds > 1 ? `${seconds} s · ` : ''}${this.#text}`, screenOf(process.stderr).columns - 3);
    process.stderr.write(
      `\r\x1b[K${paint(FRAMES.charAt(this.#frame++ % FRAMES.length), 'cyan')} ${paint(text, 'dim')}`,
    );
    this.#drawn = true;
  }

  /** Makes way for other output, until the next frame. */
  erase(): void {
    if (this.#drawn) process.stderr.write('\r\x1b[K');
    this.#drawn = false;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.erase();
  }

  async holdDuring<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#held = true;
    this.erase();
    return work().finally(() => (this.#held = false));
  }
}

export const spinner = new Spinner();
