// A diagnosis as Markdown, for a ticket or a CI summary. Whatever a cluster or a machine wrote stays text in it.
import { markdownBlock, markdownCode, markdownText } from '@bowline/agent';
import type { DiagnosisReport, Finding, HostFinding, HostsReport, HostsScope, Passage } from '@bowline/agent';
import {
  changesBehind,
  formatAlert,
  formatHostCaveats,
  formatHostEvidence,
  formatHostFinding,
  formatHostsVerdict,
  formatTime,
} from '@bowline/kit';
import { formatOmitted, MOST_EVIDENCE, MOST_NAMES } from './hosts-report-lines.ts';
import {
  excerptOf,
  formatFix,
  formatGaps,
  formatLeads,
  formatNotes,
  formatSeries,
  headingOf,
  listObjects,
  verdictLine,
} from './report-lines.ts';

/** A paragraph, a heading, a list or code. */
type Block = string;

function paragraph(label: string, text: string | undefined): Block[] {
  return text ? [`**${label}:** ${markdownText(text)}`] : [];
}

function code(label: string, lines: readonly string[]): Block[] {
  return lines.length > 0 ? [`**${label}:**`, markdownBlock(lines.join('\n'))] : [];
}

function section(heading: string, items: readonly string[]): Block[] {
  if (items.length === 0) return [];
  return [`## ${heading}`, items.map((item) => `- ${markdownText(item)}`).join('\n')];
}

function opening(where: string, verdict: string, time: number): Block[] {
  return [`# Triage ${where}`, `**${markdownText(verdict)}** Diagnosed at ${formatTime(time)}.`];
}

function findingBlocks(finding: Finding, number: number, runbook: Passage | undefined): Block[] {
  const { object, cause, affected, evidence, series, alerts = [], managed_by: manager, fixes, next } = finding;
  return [
    `## ${number}. ${markdownText(headingOf(finding))}`,
    ...paragraph('Cause', cause),
    ...paragraph('Affects', listObjects(affected, object.namespace)),
    ...code('Evidence', evidence),
    ...paragraph('Metric', series && formatSeries(series)),
    ...alerts.flatMap((alert) => paragraph('Alert', formatAlert(alert))),
    ...changesBehind(finding).flatMap(({ title, diff }) => [
      ...paragraph('Changed', title),
      markdownBlock(diff.join('\n'), 'diff'),
    ]),
    ...paragraph('Managed by', manager && `${manager}: the lasting fix belongs there`),
    ...code('Runbook', runbook ? [excerptOf(runbook)] : []),
    ...fixes.flatMap((fix) => paragraph('Fix', formatFix(fix))),
    ...paragraph('Next', next),
  ];
}

/** `runbooks` has the passage of each finding, in their order. */
export function reportMarkdown(
  report: DiagnosisReport,
  runbooks: readonly (Passage | undefined)[],
  time: number,
): string {
  const blocks = [
    ...opening(markdownText(report.where), verdictLine(report).text, time),
    ...formatNotes(report).map(markdownText),
    ...report.findings.flatMap((finding, at) => findingBlocks(finding, at + 1, runbooks[at])),
    ...section('Leads, which are no problem now', formatLeads(report)),
    ...section('Not checked', formatGaps(report)),
    '---',
    markdownText(report.coverage),
  ];
  return blocks.join('\n\n');
}

function hostFindingBlocks(finding: HostFinding, number: number, report: HostsReport): Block[] {
  return [
    `## ${number}. ${markdownText(formatHostFinding(finding, report, MOST_NAMES))}`,
    ...code('Evidence', formatHostEvidence(finding, MOST_EVIDENCE, MOST_NAMES)),
    ...paragraph('Next', finding.next),
  ];
}

export function hostsReportMarkdown(report: HostsReport, { hosts, sudo }: HostsScope, time: number): string {
  const where = `of the hosts ${hosts.map(markdownCode).join(', ')}${sudo ? ', as root' : ''}`;
  const { faults, leads, gaps } = formatHostCaveats(report, MOST_NAMES);
  const blocks = [
    ...opening(where, formatHostsVerdict(report), time),
    ...(report.omitted > 0 ? [formatOmitted(report)] : []),
    ...report.findings.flatMap((finding, at) => hostFindingBlocks(finding, at + 1, report)),
    ...section('Not diagnosed', faults),
    ...section('Leads', leads),
    ...section('Not checked', gaps),
  ];
  if (report.diagnosed.length > 0) blocks.push('---', markdownText(report.coverage));
  return blocks.join('\n\n');
}
