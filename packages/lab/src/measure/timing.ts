import { setTimeout as sleep } from 'node:timers/promises';

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** The median milliseconds of each task. They take turns, in alternating order, so that a busy machine slows all alike. */
export async function interleavedMedians<Name extends string>(
  tasks: Record<Name, () => unknown>,
  { rounds = 30, warmUp = 3, pauseMs = 0 } = {},
): Promise<Record<Name, number>> {
  const runs = Object.entries<() => unknown>(tasks).map(([name, task]) => ({ name, task, times: [] as number[] }));
  for (let round = -warmUp; round < rounds; round++) {
    for (const { task, times } of round % 2 === 0 ? runs : runs.toReversed()) {
      if (pauseMs > 0) await sleep(pauseMs);
      const start = performance.now();
      await task();
      if (round >= 0) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}
