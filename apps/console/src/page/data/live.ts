// The server's stream of events, and whether it is still there.
import type { LiveEvent } from '../../api/types.ts';
import { Store } from './store.ts';

const RETRY_MS = 2000;
const FIRST_ANSWER_MS = 15_000;
const MISSED_HEARTBEATS = 3;

export type Connection = { state: 'connecting' | 'live' } | { state: 'lost'; lastHeard: number };

export const connection = new Store<Connection>({ state: 'connecting' });
export const latestEvent = new Store<LiveEvent | undefined>(undefined);

/** Listens until the function that it gives is called. `onFailure` is told of each connection that fails. */
export function listen(onFailure: () => void): () => void {
  let source: EventSource;
  let timer: number | undefined;
  let patienceMs = FIRST_ANSWER_MS;
  let lastHeard = Date.now();

  function after(delayMs: number, step: () => void): void {
    window.clearTimeout(timer);
    timer = window.setTimeout(step, delayMs);
  }

  // The browser would retry by itself, but not after an error status, and it never notices a silent connection.
  function fail(): void {
    source.close();
    connection.set({ state: 'lost', lastHeard });
    after(RETRY_MS, open);
    onFailure();
  }

  function receive({ data }: MessageEvent<string>): void {
    const event = JSON.parse(data) as LiveEvent;
    if (event.type === 'hello') {
      patienceMs = event.heartbeat_seconds * 1000 * MISSED_HEARTBEATS;
      connection.set({ state: 'live' });
    }
    lastHeard = Date.now();
    after(patienceMs, fail);
    latestEvent.set(event);
  }

  function open(): void {
    source = new EventSource('/api/events');
    source.addEventListener('message', receive);
    source.addEventListener('error', fail);
    after(FIRST_ANSWER_MS, fail);
  }

  function close(): void {
    source.close();
    window.clearTimeout(timer);
  }

  // A browser opens only six connections to one server, so a hidden tab gives its own up. A phone drops it anyway.
  function followVisibility(): void {
    close();
    connection.set({ state: 'connecting' });
    if (!document.hidden) open();
  }

  open();
  document.addEventListener('visibilitychange', followVisibility);
  return () => {
    document.removeEventListener('visibilitychange', followVisibility);
    close();
    connection.set({ state: 'connecting' });
  };
}
