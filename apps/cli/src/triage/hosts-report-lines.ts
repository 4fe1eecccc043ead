import { isHealthy, type HostsReport } from '@bowline/agent';
import { formatHostCaveats, formatHostEvidence, formatHostFinding, formatHostsVerdict, plural } from '@bowline/kit';
import type { Look } from '../terminal/style.ts';
import { BLANK, linesOf, type Line } from './lines.ts';
import { SEVERITY_LOOKS } from './report-lines.ts';

const MARGIN = '   ';
export const MOST_NAMES = 50;
/** For how many hosts a finding shows its evidence, where that differs. --json has all. */
export const MOST_EVIDENCE = 10;

export const formatOmitted = ({ omitted }: HostsReport): string =>
  `${plural(omitted, 'more problem')} did not fit. Narrow --hosts.`;

function listLines(heading: string, items: string[], ...looks: Look[]): Line[] {
  if (items.length === 0) return [];
  return [BLANK, { text: heading, looks }, ...linesOf(MARGIN, items.join('\n'), ...looks)];
}

/** A diagnosis of machines: the findings, and then all that qualifies them. */
export function hostsReportLines(report: HostsReport): Line[] {
  const lines: Line[] = [{ text: formatHostsVerdict(report), looks: isHealthy(report) ? ['green', 'bold'] : ['bold'] }];
  for (const [index, finding] of report.findings.entries()) {
    const heading = formatHostFinding(finding, report, MOST_NAMES);
    lines.push(BLANK, ...linesOf(`${index + 1}. `, heading, ...SEVERITY_LOOKS[finding.severity]));
    for (const evidence of formatHostEvidence(finding, MOST_EVIDENCE, MOST_NAMES))
      lines.push(...linesOf(MARGIN, evidence));
    if (finding.next) lines.push(...linesOf(`${MARGIN}Next: `, finding.next, 'cyan'));
  }
  if (report.omitted > 0) lines.push(BLANK, { text: formatOmitted(report), looks: ['yellow'] });

  const { faults, leads, gaps } = formatHostCaveats(report, MOST_NAMES);
  lines.push(...listLines('Not diagnosed:', faults, 'red'));
  lines.push(...listLines('Leads:', leads));
  lines.push(...listLines('Not checked:', gaps, 'yellow'));
  if (report.diagnosed.length > 0) lines.push(BLANK, ...linesOf('', report.coverage, 'dim'));
  return lines;
}
