// A watch in a pipe: the first diagnosis whole, and then only what changes.
import type { Finding } from '@bowline/agent';
import { formatTime, oneLine, REPORT_VERSION } from '@bowline/kit';
import { remark, type Print } from '../../terminal/output.ts';
import { printLines } from '../lines.ts';
import { formatGaps, headingOf, reportLines, verdictLine } from '../report-lines.ts';
import { howToFix, type Changes, type WatchState, type WatchView } from './state.ts';

const idsOf = (findings: readonly Finding[]): string[] => findings.map(({ id }) => id);

/** Equal for two states unless there is news. Counts of restarts and of log lines, which always move, are none. */
function summaryOf({ failure, last, problems }: WatchState): string {
  if (failure || !last) return 'failed';
  const states = [...problems].map(([id, { finding, isSeen }]) => `${id} ${finding.severity} ${isSeen}`);
  const gaps = last.report.not_checked.map(({ what }) => what);
  return JSON.stringify([states.sort(), last.report.conclusive, gaps]);
}

export class ChangeLog implements WatchView {
  readonly #state: WatchState;
  readonly #isJson: boolean;
  readonly #print: Print;
  #summary = '';
  #hasShownReport = false;

  constructor(state: WatchState, isJson: boolean, print: Print) {
    this.#state = state;
    this.#isJson = isJson;
    this.#print = print;
  }

  looked(changes: Changes, time: number): void {
    const summary = summaryOf(this.#state);
    if (summary === this.#summary) return;
    this.#summary = summary;
    if (this.#isJson) this.#print(JSON.stringify(this.#dataOf(changes, formatTime(time))));
    else this.#printText(changes, formatTime(time));
  }

  close(): void {}

  #dataOf({ added, cleared }: Changes, time: string): object {
    const { failure, last, unconfirmed } = this.#state;
    if (failure) return { version: REPORT_VERSION, time, error: failure.message };
    return { time, new: idsOf(added), cleared: idsOf(cleared), unconfirmed: idsOf(unconfirmed), ...last?.report };
  }

  #printText({ added, cleared }: Changes, time: string): void {
    const { failure, last, unconfirmed } = this.#state;
    const say = (text: string): void => this.#print(`${time} ${oneLine(text)}`);
    if (failure || !last) return say(`The diagnosis fails, so the state is not known: ${failure?.message}`);

    const { report } = last;
    say(verdictLine(report).text);
    if (!this.#hasShownReport) {
      this.#hasShownReport = true;
      printLines(reportLines(report).slice(1), this.#print);
      const advice = howToFix(report);
      if (advice) remark(`\n${advice}`);
      return;
    }
    for (const finding of added) say(`new: ${headingOf(finding)}: ${finding.cause}`);
    for (const finding of cleared) say(`cleared: ${headingOf(finding)}: ${finding.cause}`);
    for (const finding of unconfirmed) say(`not known to have cleared: ${headingOf(finding)}`);
    if (!report.conclusive || unconfirmed.length > 0) say(`Not checked: ${formatGaps(report).join('; ')}.`);
  }
}
