import { messageOf, Unavailable } from '../unavailable.ts';

/** Why tests may be skipped after this error. Any other fault, and in CI a missing service too, is thrown on. */
export function reasonToSkip(error: unknown): string {
  if (!(error instanceof Unavailable) || process.env.CI === 'true') throw error;
  return messageOf(error);
}
