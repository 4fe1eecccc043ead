// No flag is set at the start, where it would cost Node its code cache.

/** A run for one command ends before this, and would only pay for the compiling. */
const READS_OF_A_SHORT_RUN = 20;
let reads = 0;

async function setFlag(flag: string): Promise<void> {
  (await import('node:v8')).setFlagsFromString(flag);
}

/**
 * The pages of a long list outlive the young generation, and V8 would let such garbage grow to four times the live
 * heap: 40 MB at 20,000 pods.
 */
export const collectSooner = (): Promise<void> => setFlag('--heap-growing-percent=20');

/**
 * For reads of one object, which are a tenth slower until Node 20 has seen thousands and optimised their code. Later
 * Nodes lack the flag. It can add 10 MB to the peak, and long lists gain nothing from it.
 */
export function optimiseSoonerOnceBusy(): void {
  if (++reads === READS_OF_A_SHORT_RUN && process.versions.node.startsWith('20.'))
    void setFlag('--interrupt-budget=8000');
}
