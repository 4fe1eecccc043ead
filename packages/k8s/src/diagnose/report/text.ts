import {
  byteLength,
  changesBehind,
  fitLines,
  formatAlert,
  formatAllClear,
  groupBy,
  listSome,
  plural,
  shorten,
} from '@bowline/kit';
import { type Finding, type ObjectRef, type Report } from '../finding.ts';

/** How much of each finding is shown. The first level at which all of them fit is used. */
const LEVELS = [
  { names: 10, lines: 12, lineBytes: 400, fixes: 5 },
  { names: 4, lines: 4, lineBytes: 200, fixes: 2 },
  { names: 3, lines: 1, lineBytes: 140, fixes: 0 },
] as const;
type Level = (typeof LEVELS)[number];
const NOTE_BYTES = 200;

/** The namespace is left out if it is `home`. */
const nameOf = ({ namespace, name }: ObjectRef, home: string | undefined): string =>
  namespace && namespace !== home ? `${namespace}/${name}` : name;

function listRefs(refs: readonly ObjectRef[], home: string | undefined, most: number): string {
  const byKind = [...groupBy(refs, ({ kind }) => kind)];
  const parts = byKind.map(([kind, alike]) => {
    const names = alike.map((ref) => nameOf(ref, home));
    return `${kind} ${listSome(names, most)}`;
  });
  return parts.join('; ');
}

function formatFinding(finding: Finding, number: number, home: string | undefined, level: Level): string {
  const { severity, object, cause, affected, evidence, alerts = [], managed_by: manager, fixes, next } = finding;
  const some = (lines: readonly string[]): string[] =>
    lines.slice(0, level.lines).map((line) => shorten(line, level.lineBytes));
  const unshown = fixes.slice(level.fixes);
  const details = [
    affected.length > 0 && `affects ${listRefs(affected, object.namespace ?? home, level.names)}`,
    ...some(evidence).map((line) => `> ${line}`),
    ...some(alerts.map(formatAlert)).map((line) => `alert: ${line}`),
    ...changesBehind(finding).flatMap(({ title, diff }) => [
      `changed: ${title}`,
      ...(level.fixes > 0 ? some(diff) : []).map((line) => `  ${line}`),
    ]),
    manager && `managed by ${manager}: the lasting fix belongs there`,
    ...fixes.slice(0, level.fixes).map((fix) => `fix: ${fix.summary}: k8s_apply ${JSON.stringify(fix.arguments)}`),
    unshown.length > 0 && `${plural(unshown.length, 'fix', 'fixes')} not shown: ${unshown[0]?.summary}`,
    next && `next: ${next}`,
  ];
  const title = `${number}. [${severity}] ${object.kind} ${nameOf(object, home)}: ${cause}`;
  return [title, ...details.filter(Boolean).map((line) => `  ${line}`)].join('\n');
}

function headingOf(report: Report): string {
  const { findings, where } = report;
  if (findings.length === 0) return formatAllClear(report);
  return `${plural(findings.length, 'problem')} ${where}${findings.length > 1 ? ', worst first' : ''}.`;
}

/** Beside findings, leads matter less and get less room. */
function formatLeads({ leads, findings }: Report, home: string | undefined): string[] {
  if (leads.length === 0) return [];
  const shown = leads.slice(0, findings.length > 0 ? 4 : 12);
  const lines = shown.map(({ object, text }) => `- ${object.kind} ${nameOf(object, home)}: ${text}`);
  const left = leads.length - shown.length;
  const more = left > 0 ? [`- and ${left} more: narrow with kind and name, or use k8s_changes`] : [];
  return ['Leads, which are no problem now:', ...lines, ...more];
}

/** Without this last line, a small model asks for the diagnosis again, or takes "apply" for the action. */
function howToFix(findings: readonly Finding[]): string | undefined {
  const actions = new Set(findings.flatMap(({ fixes }) => fixes.map((fix) => fix.arguments.action)));
  if (actions.size === 0) return undefined;
  if (actions.size > 1) return 'To make a fix, call k8s_apply with its action and its other arguments.';
  const [action] = actions;
  return `To fix it, call k8s_apply with the action ${JSON.stringify(action)} and the other arguments of the fix.`;
}

interface TextOptions {
  maxBytes: number;
  /** Whether `k8s_apply` is offered for the cluster that was diagnosed. */
  canApply: boolean;
}

export function formatText(report: Report, home: string | undefined, { maxBytes, canApply }: TextOptions): string {
  const gaps = [...groupBy(report.not_checked, ({ why }) => why)].map(([why, alike]) => {
    const subjects = alike.map(({ what }) => what);
    return `${listSome(subjects, 30)} (${why})`;
  });
  const footer = [
    ...formatLeads(report, home),
    ...(report.starting.length > 0 ? [shorten(`Still starting: ${listRefs(report.starting, home, 5)}.`, 600)] : []),
    ...(gaps.length > 0 ? [shorten(`Not checked: ${gaps.join('; ')}.`, 1500)] : []),
    report.coverage,
  ];
  const heading = headingOf(report);
  const advice = canApply ? howToFix(report.findings) : undefined;
  const room = maxBytes - byteLength([heading, ...footer, advice].join('\n')) - NOTE_BYTES;
  const blocksAt = (level: Level): string[] =>
    report.findings.map((finding, index) => formatFinding(finding, index + 1, home, level));
  const level = LEVELS.find((one) => fitLines(blocksAt(one), room).length === report.findings.length) ?? LEVELS[2];
  const blocks = fitLines(blocksAt(level), room);
  const left = report.findings.length - blocks.length;
  const subject = left > 0 ? `${plural(left, 'more problem')} left out, and these` : 'These';
  const note = `[${subject} are shortened. Narrow with namespace, or kind and name, for all of one.]`;
  const lines = [heading, ...blocks, ...(level === LEVELS[0] ? [] : [note]), ...footer];
  if (advice && level.fixes > 0) lines.push(advice);
  return lines.join('\n');
}
