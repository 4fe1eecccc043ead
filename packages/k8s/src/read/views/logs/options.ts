/** The arguments of a log view. */
export interface LogOptions {
  container?: string | undefined;
  previous?: boolean | undefined;
  tail?: number | undefined;
  since?: string | undefined;
  until?: string | undefined;
  exclude?: string | undefined;
  around?: string | undefined;
}
