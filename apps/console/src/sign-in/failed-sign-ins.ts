import type { Exchange } from '@bowline/kit/serve';

const MAX_FAILURES = 10;
const WINDOW_MS = 60_000;
const MAX_ADDRESSES = 10_000;

/**
 * Counts the failed sign-ins of each address, a minute at a time. It is asked only after a failure, and so never holds
 * back a right credential: behind a proxy, the team and a stranger come from one address.
 */
export class FailedSignIns {
  readonly #counts = new Map<string, number>();
  #windowEnd = 0;

  /** Counts a failure. If its address is past the limit, it sets `Retry-After` and gives true. */
  add({ request, response }: Exchange): boolean {
    const now = Date.now();
    if (now >= this.#windowEnd) {
      this.#counts.clear();
      this.#windowEnd = now + WINDOW_MS;
    }
    const address = request.socket.remoteAddress ?? '';
    const hasRoom = this.#counts.has(address) || this.#counts.size < MAX_ADDRESSES;
    const count = (this.#counts.get(address) ?? 0) + 1;
    if (hasRoom) this.#counts.set(address, count);
    if (hasRoom && count <= MAX_FAILURES) return false;
    response.setHeader('retry-after', Math.ceil((this.#windowEnd - now) / 1000));
    return true;
  }
}
