// What a result holds for a program, beside its text for a model or a person.
import { z } from 'zod';
import { listedPatterns } from '../logs/patterns-data.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { byteLength } from '../text/bounded.ts';
import { changeId } from './changes.ts';
import { chart } from './charts.ts';
import { diagnosisReport } from './diagnosis.ts';
import { hostsReport } from './hosts-diagnosis.ts';
import { changeTimeline } from './timeline.ts';

const passage = z.object({ title: z.string().optional(), source: z.string().optional(), text: z.string() });

const resultData = z.object({
  report: diagnosisReport.optional(),
  hosts_report: hostsReport.optional(),
  timeline: changeTimeline.optional(),
  charts: z.array(chart).optional(),
  patterns: listedPatterns.optional(),
  /** How many lines of a file come after those that the text shows. */
  lines_left: z.int().optional(),
  /** The files that a pattern matches. */
  paths: z.array(z.string()).optional(),
  /** What a search of documents found, best first. */
  passages: z.array(passage).optional(),
});

export type ResultData = z.output<typeof resultData>;

/** The ID, unless it is malformed or holds a secret. */
export function safeChangeId(given: unknown, redactor: Redactor): string | undefined {
  const id = changeId.safeParse(given).data;
  return id !== undefined && redactor.redact(id) === id ? id : undefined;
}

/** Reads data that came from another program. Gives undefined if it does not fit the schema. */
export function parseResultData(given: unknown): ResultData | undefined {
  return resultData.safeParse(given).data;
}

/** The data with its secrets masked. Data cannot be cut as a text can, so what exceeds `maxBytes` is left out whole. */
export function safeResultData(data: ResultData | undefined, redactor: Redactor, maxBytes: number) {
  if (data === undefined || maxBytes <= 0) return undefined;
  const redacted = parseResultData(redactor.redactData(data));
  return redacted && byteLength(JSON.stringify(redacted)) <= maxBytes ? redacted : undefined;
}
