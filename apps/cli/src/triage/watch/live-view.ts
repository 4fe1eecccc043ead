// A watch on a terminal: one screen that is redrawn in place.
import { FullScreen } from '../../terminal/full-screen.ts';
import { splitIntoRows } from '../../terminal/rows.ts';
import { paintFor, screenOf } from '../../terminal/style.ts';
import { wrapLine, type Line } from '../lines.ts';
import { bodyLines, headLines } from './frame.ts';
import type { WatchState, WatchView } from './state.ts';

const TICK_MS = 1000;
/** A look that takes this long, and twice as long as the last good one, makes what is shown doubtful. */
const SLOW_MS = 5000;
const QUIT_KEYS = new Set(['q', 'Q', 'escape', 'ctrl-c', 'ctrl-d']);

function rowsOf(lines: readonly Line[], columns: number): string[] {
  const paint = paintFor(process.stdout);
  return lines.flatMap((line) => {
    const rows = wrapLine(line, columns).flatMap((row) => splitIntoRows(row.replaceAll('\t', ' '), columns));
    return rows.map((row) => paint(row, ...(line.looks ?? [])));
  });
}

export class LiveView implements WatchView {
  readonly #state: WatchState;
  readonly #quit: () => void;
  readonly #screen: FullScreen;
  readonly #ticker: NodeJS.Timeout;
  /** The rows that scroll. They are laid out after a look, a resize or a change of detail, and not at each tick. */
  #body: string[] = [];
  #scrolled = 0;
  /** Undefined until the person chooses. Until then, the details are shown if they fit. */
  #wantsDetails: boolean | undefined;
  #showsDetails = true;
  #lookStart: number | undefined;
  #usualMs = 0;

  constructor(state: WatchState, quit: () => void) {
    this.#state = state;
    this.#quit = quit;
    this.#screen = new FullScreen({ onKey: (key) => this.#press(key), onResize: () => this.#layOut() });
    this.#ticker = setInterval(() => this.#draw(), TICK_MS);
  }

  looking(): void {
    this.#lookStart = Date.now();
    this.#draw();
  }

  looked(): void {
    if (!this.#state.failure && this.#lookStart) this.#usualMs = Date.now() - this.#lookStart;
    this.#lookStart = undefined;
    this.#layOut();
  }

  close(): void {
    clearInterval(this.#ticker);
    this.#screen.close();
  }

  #press(key: string): void {
    if (QUIT_KEYS.has(key)) return this.#quit();
    if (key === 'd') {
      this.#wantsDetails = !this.#showsDetails;
      return this.#layOut();
    }
    const page = this.#room(this.#head());
    const steps: Record<string, number> = { up: -1, k: -1, down: 1, j: 1, pageup: -page, pagedown: page, ' ': page };
    this.#scrolled += steps[key] ?? 0;
    this.#draw();
  }

  #head(): string[] {
    const now = Date.now();
    const isSlow = now - (this.#lookStart ?? now) > Math.max(SLOW_MS, 2 * this.#usualMs);
    const lines = headLines(this.#state, isSlow ? this.#lookStart : undefined, now);
    return rowsOf(lines, screenOf(process.stdout).columns);
  }

  /** How many rows there are between the head and the line of keys. */
  #room(head: readonly string[]): number {
    return Math.max(screenOf(process.stdout).rows - head.length - 1, 0);
  }

  #layOut(): void {
    const { columns } = screenOf(process.stdout);
    const bodyOf = (isBrief: boolean): string[] => rowsOf(bodyLines(this.#state, isBrief, Date.now()), columns);
    const detailed = bodyOf(false);
    this.#showsDetails = this.#wantsDetails ?? detailed.length <= this.#room(this.#head());
    this.#body = this.#showsDetails ? detailed : bodyOf(true);
    this.#draw();
  }

  #draw(): void {
    const { columns, rows } = screenOf(process.stdout);
    const head = this.#head();
    const room = this.#room(head);
    const mostScrolled = Math.max(this.#body.length - room, 0);
    this.#scrolled = Math.min(Math.max(this.#scrolled, 0), mostScrolled);
    const shown = [...head, ...this.#body.slice(this.#scrolled, this.#scrolled + room)];

    const keys = ['q: leave', this.#showsDetails ? 'd: causes only' : 'd: details'];
    if (mostScrolled > 0) keys.push(`↑ ${this.#scrolled} ↓ ${mostScrolled - this.#scrolled} more lines`);
    const [keyRow = ''] = rowsOf([{ text: keys.join(' · '), looks: ['inverse'] }], columns);
    const above = Array.from({ length: rows - 1 }, (_, at) => shown[at] ?? '');
    this.#screen.draw([...above, keyRow]);
  }
}
