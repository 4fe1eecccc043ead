import { isHealthy, type HostsReport } from '@bowline/agent';
import {
  formatHostCaveats,
  formatHostEvidence,
  formatHostFinding,
  formatHostsVerdict,
  indent,
  plural,
} from '@bowline/kit';
import type { Print } from '../terminal/output.ts';
import type { Look } from '../terminal/style.ts';
import { SEVERITY_LOOKS } from './show-report.ts';

const MARGIN = '   ';
const MOST_NAMES = 50;
/** For how many hosts a finding shows its evidence, where that differs. --json has all. */
const MOST_EVIDENCE = 10;

/** Shows a diagnosis of machines: the findings, and then all that qualifies them. */
export function showHostsReport(report: HostsReport, print: Print): void {
  const showList = (heading: string, lines: string[], ...looks: Look[]): void => {
    if (lines.length > 0) print(`\n${heading}\n${indent(lines.join('\n'), MARGIN)}`, ...looks);
  };
  const verdictLooks: Look[] = isHealthy(report) ? ['green', 'bold'] : ['bold'];
  print(formatHostsVerdict(report), ...verdictLooks);

  for (const [index, finding] of report.findings.entries()) {
    print(`\n${index + 1}. ${formatHostFinding(finding, report, MOST_NAMES)}`, ...SEVERITY_LOOKS[finding.severity]);
    print(indent(formatHostEvidence(finding, MOST_EVIDENCE, MOST_NAMES).join('\n'), MARGIN));
    if (finding.next) print(`${MARGIN}Next: ${finding.next}`, 'cyan');
  }
  if (report.omitted > 0) print(`\n${plural(report.omitted, 'more problem')} did not fit. Narrow --hosts.`, 'yellow');

  const { faults, leads, gaps } = formatHostCaveats(report, MOST_NAMES);
  showList('Not diagnosed:', faults, 'red');
  showList('Leads:', leads);
  showList('Not checked:', gaps, 'yellow');
  if (report.diagnosed.length > 0) print(`\n${report.coverage}`, 'dim');
}
