// Fits a report into the room that a caller has: as text for a model, and as data for a program.
import {
  byteLength,
  fairShares,
  fitLines,
  formatHostCaveats,
  formatHostEvidence,
  formatHostFinding,
  formatHostsVerdict,
  type HostsReport,
  indent,
  plural,
} from '@bowline/kit';

/** Kept free for the line that counts what a section leaves out. */
const COUNT_BYTES = 100;

interface Detail {
  /** For how many hosts a finding shows its evidence, where that differs. */
  evidence: number;
  /** How many hosts a list names. */
  names: number;
}

const MOST_DETAIL: Detail = { evidence: 20, names: 30 };
const LESS_DETAIL: Detail[] = [
  { evidence: 5, names: 12 },
  { evidence: 2, names: 8 },
  { evidence: 1, names: 4 },
];

interface Section {
  heading: string;
  entries: string[];
  /** What an entry is called, to count those that do not fit. */
  noun: string;
}

function findingEntries(report: HostsReport, detail: Detail): string[] {
  return report.findings.map((finding, index) => {
    const details = formatHostEvidence(finding, detail.evidence, detail.names);
    if (finding.next) details.push(`Next: ${finding.next}`);
    return `\n${index + 1}. ${formatHostFinding(finding, report, detail.names)}\n${indent(details.join('\n'), '   ')}`;
  });
}

const bulleted = (lines: string[]): string[] => lines.map((line) => `- ${line}`);

function caveatSections(report: HostsReport, { names }: Detail): Section[] {
  const { faults, leads, gaps } = formatHostCaveats(report, names);
  return [
    { heading: '\nNot diagnosed:', entries: bulleted(faults), noun: 'reason' },
    { heading: '\nLeads:', entries: bulleted(leads), noun: 'lead' },
    { heading: '\nNot checked:', entries: bulleted(gaps), noun: 'gap' },
  ];
}

const linesOf = ({ heading, entries }: Section): string[] =>
  entries.length > 0 ? [heading, ...entries].filter(Boolean) : [];

const sizeOf = (lines: string[]): number => (lines.length > 0 ? byteLength(lines.join('\n')) + 1 : 0);

function fitSection(section: Section, maxBytes: number): string[] {
  const { heading, entries, noun } = section;
  if (sizeOf(linesOf(section)) <= maxBytes) return linesOf(section);
  const shown = fitLines(entries, maxBytes - byteLength(heading) - COUNT_BYTES);
  const count = `No room for ${plural(entries.length - shown.length, `more ${noun}`)}. Diagnose fewer hosts at a time.`;
  return linesOf({ ...section, entries: [...shown, count] });
}

/** The findings get what the caveats leave, which is two thirds or more. Detail goes before a finding does. */
export function formatReport(report: HostsReport, maxBytes: number): string {
  const start = formatHostsVerdict(report);
  const end = report.diagnosed.length > 0 ? [`\n${report.coverage}`] : [];
  const room = maxBytes - sizeOf([start, ...end]);
  const layOut = (detail: Detail) => {
    const findings = { heading: '', entries: findingEntries(report, detail), noun: 'problem' };
    const findingsSize = sizeOf(linesOf(findings));
    const sections = caveatSections(report, detail);
    const sizes = sections.map((section) => sizeOf(linesOf(section)));
    const shares = fairShares(sizes, Math.max(room / 3, room - findingsSize));
    const caveats = sections.flatMap((section, index) => fitSection(section, shares[index] ?? 0));
    const left = room - sizeOf(caveats);
    return { lines: [...fitSection(findings, left), ...caveats], hasAllFindings: findingsSize <= left };
  };
  let layout = layOut(MOST_DETAIL);
  for (const detail of LESS_DETAIL) {
    if (!layout.hasAllFindings) layout = layOut(detail);
  }
  return [start, ...layout.lines, ...end].join('\n');
}

/** Leaves the mildest findings out, and counts them, until the report fits. */
export function fitReport(report: HostsReport, maxBytes: number): HostsReport {
  const total = report.findings.length;
  const frame = JSON.stringify({ ...report, findings: [], omitted: total });
  const serialized = report.findings.map((finding) => JSON.stringify(finding));
  const kept = fitLines(serialized, maxBytes - byteLength(frame)).length;
  return { ...report, findings: report.findings.slice(0, kept), omitted: total - kept };
}
