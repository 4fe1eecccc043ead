import { watch, type FSWatcher } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Tells whether anything in some folders may have changed, so that a search need not look at every file. */
export class ChangeWatch {
  readonly #watchers: FSWatcher[] = [];
  #changed = false;

  add(folder: string): void {
    const notice = () => (this.#changed = true);
    try {
      this.#watchers.push(watch(folder, { persistent: false }, notice).on('error', notice));
    } catch {
      // The system has no watch to spare, so every search has to look.
      notice();
    }
  }

  async sawChange(): Promise<boolean> {
    // Two turns span a whole poll for events, so a change made before this call has been heard of.
    await nextTurn();
    await nextTurn();
    return this.#changed;
  }

  close(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }
}
