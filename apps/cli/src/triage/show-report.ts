import { titleOf, type DiagnosisReport, type Finding, type ObjectRef, type Passage } from '@bowline/agent';
import {
  changesBehind,
  formatAlert,
  formatAllClear,
  formatBytes,
  formatDuration,
  indent,
  listSome,
  plural,
  shorten,
} from '@bowline/kit';
import type { FindingSeries, Severity } from '@bowline/kit';
import { sparkline } from '@bowline/kit/metrics';
import type { Print } from '../terminal/output.ts';
import type { Look } from '../terminal/style.ts';

const MARGIN = ' '.repeat(13);
const MOST_RUNBOOK_LINES = 8;
const MOST_LEADS = 20;
export const SEVERITY_LOOKS: Readonly<Record<Severity, Look[]>> = {
  critical: ['red', 'bold'],
  error: ['red'],
  warning: ['yellow'],
};
const DIFF_LOOKS: Readonly<Record<string, Look[]>> = { '+': ['green'], '-': ['red'] };

/** Lists objects by kind. Those in the namespace `home` go by their names alone. */
function listObjects(objects: readonly ObjectRef[], home?: string): string {
  const nameOf = ({ namespace, name }: ObjectRef): string =>
    namespace && namespace !== home ? `${namespace}/${name}` : name;
  const kinds = [...new Set(objects.map(({ kind }) => kind))];
  const groups = kinds.map((kind) => {
    const names = objects.filter((object) => object.kind === kind).map(nameOf);
    return `${kind} ${listSome(names, 4)}`;
  });
  return groups.join('; ');
}

function excerptOf({ title = '(no title)', source, text }: Passage): string {
  const lines = text.split('\n').filter((line) => line.trim());
  const shown = lines.slice(0, MOST_RUNBOOK_LINES).map((line) => shorten(line, 400));
  if (lines.length > shown.length) shown.push('…');
  const heading = source ? `${title} (${source})` : title;
  return [heading, ...shown].join('\n');
}

/** As "▁▂▃▅▆█ memory over 2h: 40 MB to 210 MB, of 256 MB". */
function formatSeries(series: FindingSeries): string {
  const { name, unit, times, values, limit } = series;
  const format = (value: number): string => (unit === 'bytes' ? formatBytes(value) : `${Math.round(value * 100)}%`);
  const period = { start: times[0] ?? 0, end: times.at(-1) ?? 0 };
  const range = `${format(Math.min(...values))} to ${format(Math.max(...values))}`;
  const bound = limit === undefined ? '' : `, of ${format(limit)}`;
  return `${sparkline(series, period)} ${name} over ${formatDuration(period.end - period.start)}: ${range}${bound}`;
}

/** Shows one finding, with its runbook passage if it has one. */
export function showFinding(finding: Finding, number: number, runbook: Passage | undefined, print: Print): void {
  const { severity, object, cause, affected, evidence, managed_by: manager, fixes, next } = finding;
  const row = (label: string, text: string | undefined, ...looks: Look[]): void => {
    if (text) print(`   ${label}`.padEnd(MARGIN.length) + indent(text, MARGIN).trimStart(), ...looks);
  };
  print(`\n${number}. [${severity}] ${titleOf(object)}`, ...SEVERITY_LOOKS[severity]);
  row('cause', cause, 'bold');
  row('affects', listObjects(affected, object.namespace));
  row('evidence', evidence.join('\n'));
  row('metric', finding.series && formatSeries(finding.series));
  row('alert', finding.alerts?.map(formatAlert).join('\n'));
  for (const { title, diff } of changesBehind(finding)) {
    row('changed', title);
    for (const line of diff) print(MARGIN + line, ...(DIFF_LOOKS[line.charAt(0)] ?? []));
  }
  if (manager) row('managed', `by ${manager}: the lasting fix belongs there`);
  if (runbook) row('runbook', excerptOf(runbook), 'dim');
  for (const fix of fixes) row('fix', `${fix.summary} (${fix.arguments.kind} ${fix.arguments.name})`, 'cyan');
  row('next', next, 'cyan');
}

/** Shows the one line that sums a diagnosis up. */
export function showVerdict(report: DiagnosisReport, print: Print): void {
  const { findings, omitted, where, conclusive, leads } = report;
  const count = findings.length + omitted;
  if (count > 0) print(`${plural(count, 'problem')} ${where}.`, 'bold');
  else print(formatAllClear(report), conclusive && leads.length === 0 ? 'green' : 'yellow', 'bold');
}

/** Gaps that have the same reason are listed together. */
function listGaps(gaps: DiagnosisReport['not_checked']): string {
  const reasons = [...new Set(gaps.map(({ why }) => why))];
  const groups = reasons.map((reason) => {
    const things = gaps.filter(({ why }) => why === reason).map(({ what }) => what);
    return `${things.join(', ')} (${reason})`;
  });
  return groups.join('; ');
}

function showLeads({ leads, more_leads: moreLeads = 0 }: DiagnosisReport, print: Print): void {
  if (leads.length === 0) return;
  print('\nLeads, which are no problem now:', 'bold');
  for (const { object, text } of leads.slice(0, MOST_LEADS)) print(`   ${titleOf(object)}: ${text}`);
  const left = Math.max(leads.length - MOST_LEADS, 0) + moreLeads;
  if (left > 0) print(`   and ${left} more`);
}

/** Shows a diagnosis's leads, and what it left out, could not check, found still starting, and has looked at. */
export function showCaveats(report: DiagnosisReport, print: Print): void {
  const { omitted, starting, not_checked: gaps, coverage } = report;
  showLeads(report, print);
  const lines: string[] = [];
  if (omitted > 0) lines.push(`${plural(omitted, 'more problem')} did not fit. Narrow with -n.`);
  if (starting.length > 0) lines.push(`Still starting: ${listObjects(starting)}.`);
  if (gaps.length > 0) lines.push(`Not checked: ${listGaps(gaps)}.`);
  if (lines.length > 0) print(`\n${lines.join('\n')}`, 'yellow');
  print(`\n${coverage}`, 'dim');
}
