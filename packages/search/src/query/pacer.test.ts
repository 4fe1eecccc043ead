import { expect, it } from 'vitest';
import { Pacer } from './pacer.ts';

const { signal } = new AbortController();

it('lets callers go in order, an interval apart', async () => {
  const [pacer, start] = [new Pacer(25, 10), performance.now()];
  const times = await Promise.all([0, 1, 2, 3].map(() => pacer.wait(signal).then(() => performance.now() - start)));
  times.forEach((time, turn) => expect(time).toBeGreaterThanOrEqual(turn * 40));
});

it('refuses a wait that is too long, and frees the turn of a caller that gave up', async () => {
  const pacer = new Pacer(1 / 100, 150);
  await pacer.wait(signal);
  for (const cancel of [new AbortController(), new AbortController()]) {
    const queued = pacer.wait(cancel.signal);
    await expect(pacer.wait(signal)).rejects.toThrow('would queue for');
    cancel.abort();
    await expect(queued).rejects.toThrow('aborted');
  }
});
