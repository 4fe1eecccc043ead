import { byteLength, fitLines } from '@bowline/kit';
import type { Report } from '../finding.ts';

const FORMAT_VERSION = 1;
const MOST_LISTED_WHEN_SHORT = 10;

/** Valid JSON within the budget. What does not fit is counted, in `omitted` and `more_affected`. */
export function formatJson(report: Report, maxBytes: number): string {
  const whole = JSON.stringify({ version: FORMAT_VERSION, ...report, omitted: 0 });
  if (byteLength(whole) <= maxBytes) return whole;
  const findings = report.findings.map((finding) => ({
    ...finding,
    affected: finding.affected.slice(0, MOST_LISTED_WHEN_SHORT),
    more_affected: Math.max(finding.affected.length - MOST_LISTED_WHEN_SHORT, 0) || undefined,
  }));
  const frame = {
    version: FORMAT_VERSION,
    ...report,
    findings: [],
    starting: report.starting.slice(0, MOST_LISTED_WHEN_SHORT),
    not_checked: report.not_checked.slice(0, 3 * MOST_LISTED_WHEN_SHORT),
    omitted: findings.length,
  };
  // Redaction can make the text a little longer.
  const room = 0.95 * maxBytes - byteLength(JSON.stringify(frame));
  const fitting = fitLines(
    findings.map((finding) => JSON.stringify(finding)),
    room,
  ).length;
  return JSON.stringify({ ...frame, findings: findings.slice(0, fitting), omitted: findings.length - fitting });
}
