import { messageOf, Unavailable } from '../unavailable.ts';

/** Why tests may be skipped after this error. Any other fault, and in CI a missing service too, is thrown on. */
export function reasonToSkip(error: unknown): string {
  if (!(error instanceof Unavailable) || process.env.CI === 'true') throw error;
  return messageOf(error);
}

/** The name says which files need the shared cluster, so that a run without any of them starts none. */
export const isClusterTest = (path: string): boolean => path.endsWith('.cluster.test.ts');
