/** A read stops with this before the call's deadline, so that it can still say how far it got. */
export class OutOfTime extends Error {}

/** Runs `work` under a signal that also fires, with an `OutOfTime`, after `seconds`. */
export async function withTimeLimit<Result>(
  seconds: number,
  cancellation: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const limit = new AbortController();
  const reason = new OutOfTime(`Stopped after ${seconds} seconds; the tool ssh can work on the host itself.`);
  const timer = setTimeout(() => limit.abort(reason), seconds * 1000);
  try {
    return await work(AbortSignal.any([cancellation, limit.signal]));
  } finally {
    clearTimeout(timer);
  }
}
