import { messageOf } from '@bowline/kit';
import { useRef, useState } from 'preact/hooks';

export interface Action {
  /** Does nothing while an earlier run is under way, so a double tap counts once. */
  run: (work: () => Promise<unknown>) => void;
  isBusy: boolean;
  error: string | undefined;
}

/** The state of something that a person sets off. */
export function useAction(): Action {
  const isRunning = useRef(false);
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setBusy(true);
    setError(undefined);
    await work().catch((failure: unknown) => setError(messageOf(failure)));
    isRunning.current = false;
    setBusy(false);
  }

  return { run: (work) => void run(work), isBusy, error };
}
