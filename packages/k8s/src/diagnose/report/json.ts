import { byteLength, fitLines, REPORT_VERSION, type DiagnosisReport } from '@bowline/kit';
import type { Finding, Report } from '../finding.ts';

const MOST_LISTED_WHEN_SHORT = 10;
const MOST_LEADS_WHEN_SHORT = 4;
const LONGEST_FIX_BYTES_WHEN_SHORT = 4000;

/** A fix that puts back a whole file or object must not crowd out its own finding. */
function withoutLongFixes(finding: Finding): Finding {
  const long = finding.fixes.filter((fix) => byteLength(JSON.stringify(fix)) > LONGEST_FIX_BYTES_WHEN_SHORT);
  if (long.length === 0) return finding;
  const fixes = finding.fixes.filter((fix) => !long.includes(fix));
  return {
    ...finding,
    fixes,
    next: `A fix is too long for this answer: ${long[0]?.summary}. bowline triage offers it.`,
  };
}

/** The report, cut so that its JSON fits in `maxBytes`. What is left out is counted in `omitted` and `more_affected`. */
export function fitReport(report: Report, maxBytes: number): DiagnosisReport {
  // Redaction can make it a little longer.
  const room = 0.95 * maxBytes;
  const whole: DiagnosisReport = { version: REPORT_VERSION, ...report, omitted: 0 };
  if (byteLength(JSON.stringify(whole)) <= room) return whole;

  const findings = report.findings.map((finding) => ({
    ...withoutLongFixes(finding),
    path: undefined,
    affected: finding.affected.slice(0, MOST_LISTED_WHEN_SHORT),
    more_affected: Math.max(finding.affected.length - MOST_LISTED_WHEN_SHORT, 0) || undefined,
  }));
  const frame: DiagnosisReport = {
    ...whole,
    findings: [],
    leads: report.leads.slice(0, MOST_LEADS_WHEN_SHORT),
    more_leads: Math.max(report.leads.length - MOST_LEADS_WHEN_SHORT, 0) || undefined,
    starting: report.starting.slice(0, MOST_LISTED_WHEN_SHORT),
    not_checked: report.not_checked.slice(0, 3 * MOST_LISTED_WHEN_SHORT),
    omitted: findings.length,
  };
  const lines = findings.map((finding) => JSON.stringify(finding));
  const fitting = fitLines(lines, room - byteLength(JSON.stringify(frame))).length;
  return { ...frame, findings: findings.slice(0, fitting), omitted: findings.length - fitting };
}
