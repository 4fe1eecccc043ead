import { setImmediate as nextTurn } from 'node:timers/promises';

const MAX_BLOCKING_MS = 20;

/** Pauses now and then, so that a long loop does not keep other calls waiting. */
export async function forEachWithPauses<Item>(items: Iterable<Item>, handle: (item: Item) => void): Promise<void> {
  let turnStart = performance.now();
  for (const item of items) {
    handle(item);
    if (performance.now() - turnStart < MAX_BLOCKING_MS) continue;
    await nextTurn();
    turnStart = performance.now();
  }
}
