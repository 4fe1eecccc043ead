export const REDACTED = '[bowline:redacted]';

export function holdsRedactionMark(value: unknown): boolean {
  return JSON.stringify(value ?? null).includes(REDACTED);
}
