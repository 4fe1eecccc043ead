import { isHealthy, titleOf, type CallResult, type RepairEvent, type RepairResult } from '@bowline/agent';
import type { Print } from '../terminal/output.ts';
import { spinner } from '../terminal/spinner.ts';
import { BLANK, linesOf, printLines } from './lines.ts';
import { reportLines } from './report-lines.ts';

function showWriteResult({ text, failure }: CallResult, print: Print): void {
  if (failure === 'refused') print(text, 'dim');
  else if (failure) print(text, 'red');
  else print(text);
}

function showFixVerdict(verdict: Extract<RepairEvent, { type: 'verdict' }>, print: Print): void {
  const title = titleOf(verdict.object);
  switch (verdict.outcome) {
    case 'fixed':
      return print(`Fixed: that problem of ${title} is gone.`, 'green', 'bold');
    case 'unconfirmed':
      return print(`The fix of ${title} is made, but not confirmed: ${verdict.reason}`, 'yellow');
    case 'not-fixed':
      return print(`Not fixed yet: ${verdict.reason}`, 'yellow', 'bold');
  }
}

/** Shows one step of a repair: as the spinner's text while it is under way, and as lines once it is over. */
export function showRepairEvent(event: RepairEvent, printWhole: Print): void {
  const print: Print = (text, ...looks) => printLines(linesOf('', text, ...looks), printWhole);
  // Progress only changes the text, so that the spinner's count of seconds goes on.
  if (event.type === 'progress') return spinner.show(event.message);
  spinner.stop();
  switch (event.type) {
    case 'writing':
      return spinner.show('Planning');
    case 'waiting':
      return spinner.show(`Waiting for ${titleOf(event.object)}`);
    case 'diagnosing':
      return spinner.show('Diagnosing again');
    case 'offer':
      return print(`\n${titleOf(event.finding.object)}: ${event.finding.cause}\nFix: ${event.fix.summary}`, 'bold');
    case 'write-result':
      return showWriteResult(event.result, print);
    case 'verdict':
      return showFixVerdict(event, print);
    case 'undo-offer':
      return print('\nThat did not help. It can be undone:', 'bold');
  }
}

/** Shows what is left after a repair. */
export function showRepairResult({ report, unfixed }: RepairResult, print: Print): void {
  // A pod that a failed fix has just replaced may look well for now, so "No problems found" would be untrue.
  const skipsVerdict = unfixed.length > 0 && isHealthy(report);
  const lines = [BLANK, ...reportLines(report).slice(skipsVerdict ? 1 : 0)];
  if (unfixed.length > 0)
    lines.push({ text: `Not fixed: ${unfixed.map(titleOf).join(', ')}.`, looks: ['yellow', 'bold'] });
  printLines(lines, print);
}
