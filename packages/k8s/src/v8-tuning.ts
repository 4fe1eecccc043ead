// No flag is set at the start, where it would cost Node its code cache.

/** A run for one command ends before this, and would only pay for the compiling. */
const REQUESTS_OF_A_SHORT_RUN = 20;
let requests = 0;

async function setFlag(flag: string): Promise<void> {
  (await import('node:v8')).setFlagsFromString(flag);
}

/**
 * The pages of a long list outlive the young generation, and V8 would let such garbage grow to four times the live
 * heap: 40 MB at 20,000 pods.
 */
export const collectSooner = (): Promise<void> => setFlag('--heap-growing-percent=20');

/** Node 20 takes thousands of reads to optimise their code, which is a tenth of their time. The flag is its alone. */
export function optimiseSoonerOnceBusy(): void {
  if (++requests === REQUESTS_OF_A_SHORT_RUN && process.versions.node.startsWith('20.'))
    void setFlag('--interrupt-budget=8000');
}
