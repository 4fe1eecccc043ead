/** A service cannot be had on this machine. Tests skip on this, and fail on any other error. */
export class Unavailable extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
