// What the live view of a watch shows at one moment.
import type { DiagnosisReport } from '@bowline/agent';
import { formatDuration, formatTime, oneLine, plural, shorten } from '@bowline/kit';
import { BLANK, linesOf, type Line } from '../lines.ts';
import { caveatLines, detailLines, headingOf, SEVERITY_LOOKS, verdictLine } from '../report-lines.ts';
import { howToFix, type WatchState } from './state.ts';

const NEW_FOR_MS = 10 * 60_000;

const clock = (time: number): string => formatTime(time).slice(11);

/** Says why the last diagnosis may no longer hold, if that is so. `silentSince` is when a slow look began. */
function doubtOf({ failure }: WatchState, silentSince: number | undefined, now: number): string | undefined {
  if (failure) return `The diagnosis fails, since ${clock(failure.since)}: ${shorten(oneLine(failure.message), 400)}`;
  return silentSince === undefined ? undefined : `No answer for ${formatDuration(now - silentSince)}.`;
}

/** The lines at the top of the screen. An old "No problems found" is never among them. */
export function headLines(state: WatchState, silentSince: number | undefined, now: number): Line[] {
  const { last } = state;
  const doubt = doubtOf(state, silentSince, now);
  const warning = doubt ? linesOf('', doubt, 'red', 'bold') : [];
  if (!last) return doubt ? warning : [{ text: 'Diagnosing…' }];

  const { report, time } = last;
  const when = `${clock(time)}, ${formatDuration(now - time)} ago`;
  if (doubt) {
    const found = plural(report.findings.length + report.omitted, 'finding');
    return [
      ...warning,
      { text: `Out of date: the last look ${report.where} was at ${when}, with ${found}.`, looks: ['yellow'] },
    ];
  }
  const incomplete = report.conclusive || report.findings.length === 0 ? '' : ' That diagnosis is incomplete.';
  return [verdictLine(report), { text: `Last looked at ${when}.${incomplete}`, looks: ['dim'] }];
}

function problemLines(state: WatchState, report: DiagnosisReport, isBrief: boolean, now: number): Line[] {
  return report.findings.flatMap((finding, at) => {
    const since = state.problems.get(finding.id)?.since;
    const mark = since !== undefined && now - since < NEW_FOR_MS ? ` · NEW at ${clock(since)}` : '';
    const heading = linesOf(`${at + 1}. `, headingOf(finding) + mark, ...SEVERITY_LOOKS[finding.severity]);
    return isBrief ? [...heading, ...linesOf('   ', finding.cause)] : [BLANK, ...heading, ...detailLines(finding)];
  });
}

/** The lines that scroll. Brief ones give only each finding's cause. */
export function bodyLines(state: WatchState, isBrief: boolean, now: number): Line[] {
  const { last, cleared, unconfirmed } = state;
  if (!last) return [];
  const problems = problemLines(state, last.report, isBrief, now);
  const gone = [
    ...unconfirmed.flatMap((finding) => linesOf('Not known to have cleared: ', headingOf(finding), 'yellow')),
    ...cleared.flatMap(({ finding, time }) => linesOf(`Cleared at ${clock(time)}: `, headingOf(finding), 'green')),
  ];
  const advice = howToFix(last.report);
  return [
    ...(isBrief && problems.length > 0 ? [BLANK] : []),
    ...problems,
    ...(gone.length > 0 ? [BLANK, ...gone] : []),
    ...(advice ? [BLANK, ...linesOf('', advice, 'cyan')] : []),
    ...caveatLines(last.report),
  ];
}
