/** A mistake by the caller: a bad argument or flag. */
export class UsageError extends Error {}

/** A mistake in the config, or in a file or variable that it names. */
export class ConfigError extends Error {}

/** The call was understood, and a rule or a person said no. */
export class RefusedError extends Error {}

export type FailureKind = 'failed' | 'usage' | 'config' | 'refused';

export const EXIT_STATUS = { failed: 1, usage: 2, config: 2, refused: 3 } as const satisfies Record<
  FailureKind,
  number
>;

/** Says which kind of failure an error is, by its class. */
export function failureKind(error: unknown): FailureKind {
  if (error instanceof UsageError) return 'usage';
  if (error instanceof ConfigError) return 'config';
  if (error instanceof RefusedError) return 'refused';
  return 'failed';
}

/** Returns the message of anything that was thrown. */
export function messageOf(error: unknown): string {
  // A connection that was tried on several addresses fails with no message of its own.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** For `catch`: gives the fallback if a file or folder does not exist, and throws any other error. */
export function ifAbsent<Fallback>(fallback: Fallback): (error: unknown) => Fallback {
  return (error) => {
    if (codeOf(error) === 'ENOENT') return fallback;
    throw error;
  };
}
