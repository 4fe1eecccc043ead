// A diagnosis of a cluster, as lines of text.
import { titleOf, type DiagnosisReport, type Finding, type Fix, type ObjectRef, type Passage } from '@bowline/agent';
import {
  changesBehind,
  formatAlert,
  formatAllClear,
  formatBytes,
  formatDuration,
  groupBy,
  listSome,
  plural,
  shorten,
  visible,
} from '@bowline/kit';
import type { FindingSeries, Severity } from '@bowline/kit';
import { sparkline } from '@bowline/kit/metrics';
import type { Look } from '../terminal/style.ts';
import { BLANK, linesOf, type Line } from './lines.ts';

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
export function listObjects(objects: readonly ObjectRef[], home?: string): string {
  const nameOf = ({ namespace, name }: ObjectRef): string =>
    namespace && namespace !== home ? `${namespace}/${name}` : name;
  const kinds = [...new Set(objects.map(({ kind }) => kind))];
  const groups = kinds.map((kind) => {
    const names = objects.filter((object) => object.kind === kind).map(nameOf);
    return `${kind} ${listSome(names, 4)}`;
  });
  return groups.join('; ');
}

/** A passage's title and source, and its first lines. */
export function excerptOf({ title = '(no title)', source, text }: Passage): string {
  const lines = text.split('\n').filter((line) => line.trim());
  const shown = lines.slice(0, MOST_RUNBOOK_LINES).map((line) => shorten(line, 400));
  if (lines.length > shown.length) shown.push('…');
  const heading = source ? `${title} (${source})` : title;
  return [heading, ...shown].join('\n');
}

/** As "▁▂▃▅▆█ memory over 2h: 40 MB to 210 MB, of 256 MB". */
export function formatSeries(series: FindingSeries): string {
  const { name, unit, times, values, limit } = series;
  const format = (value: number): string => (unit === 'bytes' ? formatBytes(value) : `${Math.round(value * 100)}%`);
  const period = { start: times[0] ?? 0, end: times.at(-1) ?? 0 };
  const range = `${format(Math.min(...values))} to ${format(Math.max(...values))}`;
  const bound = limit === undefined ? '' : `, of ${format(limit)}`;
  return `${sparkline(series, period)} ${name} over ${formatDuration(period.end - period.start)}: ${range}${bound}`;
}

const labelled = (label: string): string => `   ${label}`.padEnd(MARGIN.length);

/** A runbook's code, which is fenced or indented, is there to be copied. */
function runbookLines(runbook: Passage): Line[] {
  let isInFence = false;
  return linesOf(labelled('runbook'), excerptOf(runbook), 'dim').map((line) => {
    if (/^\s*(?:```|~~~)/.test(line.text)) isInFence = !isInFence;
    return { ...line, isWhole: isInFence || /^(?: {4}|\t|\$ )/.test(line.text) };
  });
}

/** As "[critical] Deployment shop/web". */
export const headingOf = ({ severity, object }: Finding): string => `[${severity}] ${titleOf(object)}`;

/** As "Roll back to revision 1 (Deployment web)". */
export const formatFix = ({ summary, arguments: { kind, name } }: Fix): string => `${summary} (${kind} ${name})`;

/** What stands under a finding's heading, with its runbook passage if it has one. */
export function detailLines(finding: Finding, runbook?: Passage): Line[] {
  const { object, cause, affected, evidence, managed_by: manager, fixes, next } = finding;
  const lines: Line[] = [];
  const row = (label: string, text: string | undefined, ...looks: Look[]): void => {
    if (text) lines.push(...linesOf(labelled(label), text, ...looks));
  };
  row('cause', cause, 'bold');
  row('affects', listObjects(affected, object.namespace));
  row('evidence', evidence.join('\n'));
  row('metric', finding.series && formatSeries(finding.series));
  row('alert', finding.alerts?.map(formatAlert).join('\n'));
  for (const { title, diff } of changesBehind(finding)) {
    row('changed', title);
    // A wrapped row stands clear of the column of signs.
    for (const line of diff)
      lines.push(...linesOf(MARGIN + visible(line.slice(0, 2)), line.slice(2), ...(DIFF_LOOKS[line.charAt(0)] ?? [])));
  }
  if (manager) row('managed', `by ${manager}: the lasting fix belongs there`);
  if (runbook) lines.push(...runbookLines(runbook));
  for (const fix of fixes) row('fix', formatFix(fix), 'cyan');
  row('next', next, 'cyan');
  return lines;
}

export function findingLines(finding: Finding, number: number, runbook?: Passage): Line[] {
  const heading = linesOf(`${number}. `, headingOf(finding), ...SEVERITY_LOOKS[finding.severity]);
  return [BLANK, ...heading, ...detailLines(finding, runbook)];
}

/** The one line that sums a diagnosis up. */
export function verdictLine(report: DiagnosisReport): Line {
  const { findings, omitted, where, conclusive, leads } = report;
  const count = findings.length + omitted;
  if (count > 0) return { text: `${plural(count, 'problem')} ${where}.`, looks: ['bold'] };
  return { text: formatAllClear(report), looks: [conclusive && leads.length === 0 ? 'green' : 'yellow', 'bold'] };
}

/** Gaps that have the same reason are listed together. */
export function formatGaps({ not_checked: gaps }: DiagnosisReport): string[] {
  const groups = [...groupBy(gaps, ({ why }) => why)];
  return groups.map(([why, group]) => `${group.map(({ what }) => what).join(', ')} (${why})`);
}

export function formatLeads({ leads, more_leads: moreLeads = 0 }: DiagnosisReport): string[] {
  const shown = leads.slice(0, MOST_LEADS).map(({ object, text }) => `${titleOf(object)}: ${text}`);
  const left = leads.length - shown.length + moreLeads;
  return left > 0 ? [...shown, `and ${left} more`] : shown;
}

/** What a diagnosis left out, and what it found still starting. */
export function formatNotes({ omitted, starting }: DiagnosisReport): string[] {
  const notes: string[] = [];
  if (omitted > 0) notes.push(`${plural(omitted, 'more problem')} did not fit. Narrow with -n.`);
  if (starting.length > 0) notes.push(`Still starting: ${listObjects(starting)}.`);
  return notes;
}

/** A diagnosis's leads and notes, what it could not check, and what it has looked at. */
export function caveatLines(report: DiagnosisReport): Line[] {
  const lines: Line[] = [];
  if (report.leads.length > 0) {
    lines.push(BLANK, { text: 'Leads, which are no problem now:', looks: ['bold'] });
    lines.push(...linesOf('   ', formatLeads(report).join('\n')));
  }
  const notes = formatNotes(report);
  if (report.not_checked.length > 0) notes.push(`Not checked: ${formatGaps(report).join('; ')}.`);
  if (notes.length > 0) lines.push(BLANK, ...linesOf('', notes.join('\n'), 'yellow'));
  return [...lines, BLANK, ...linesOf('', report.coverage, 'dim')];
}

/** The whole diagnosis, without runbooks. */
export function reportLines(report: DiagnosisReport): Line[] {
  const findings = report.findings.flatMap((finding, at) => findingLines(finding, at + 1));
  return [verdictLine(report), ...findings, ...caveatLines(report)];
}
