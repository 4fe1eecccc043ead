// Test files share a worker's modules, so an `afterAll` at the top of a shared module would serve only the first file.
const pending: (() => unknown)[] = [];

/** Has something done when the running test file ends. */
export function atFileEnd(cleanUp: () => unknown): void {
  pending.push(cleanUp);
}

export async function endFile(): Promise<void> {
  await Promise.all(pending.splice(0).map((cleanUp) => Promise.resolve(cleanUp())));
}
