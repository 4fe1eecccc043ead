// What a rule can say about one host.
import type { Severity } from '@bowline/kit';

export interface Problem {
  kind: 'problem';
  rule: string;
  /** Which disk, unit or program it is about, if a host can have several. */
  about?: string;
  severity: Severity;
  /** With no figure that differs from host to host, so that hosts can be grouped by it. */
  cause: string;
  evidence: string[];
  next?: string | undefined;
}

/** No problem now, but worth a look. */
interface Lead {
  kind: 'lead';
  text: string;
}

/** Something that could not be checked. */
export interface Gap {
  kind: 'gap';
  what: string;
  why: string;
  /** Set if the check broke off, rather than being closed to this user or absent from this host. */
  brokeOff: boolean;
}

export type Note = Problem | Lead | Gap;

export const NEEDS_ROOT = 'needs root';

export const problem = (fields: Omit<Problem, 'kind'>): Problem => ({ kind: 'problem', ...fields });

export const lead = (text: string): Lead => ({ kind: 'lead', text });

export const gap = (what: string, why: string): Gap => ({ kind: 'gap', what, why, brokeOff: false });

export const brokenCheck = (what: string, why: string): Gap => ({ kind: 'gap', what, why, brokeOff: true });

/** Rounds down, so that 100% means all. */
export const percent = (share: number): string => `${Math.floor(share * 100)}%`;
