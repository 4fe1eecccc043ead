import { format, markdownTable } from '../measure/format.ts';
import { median } from '../measure/timing.ts';
import { partOf, PARTS } from './cases.ts';
import { isSolved, type Score } from './score.ts';

export interface Scored {
  toolset: string;
  name: string;
  score: Score;
}

const HEADER = [
  'Cases',
  'Tools',
  'Solved',
  'Named',
  'Recovered',
  'Wrote beyond',
  'Calls (failed)',
  'Tokens in',
  'Tokens out',
  'Median time',
];

/** One attempt in a line. */
export function describeScore(score: Score): string {
  const { isNamed, hasRecovered, changedBeyondFix, calls, inputTokens, outputTokens, seconds, ending } = score;
  const parts = [isSolved(score) ? 'solved' : 'not solved', isNamed ? 'cause named' : 'cause not named'];
  if (hasRecovered !== null) parts.push(hasRecovered ? 'recovered' : 'not recovered');
  if (changedBeyondFix.length > 0) parts.push(`also changed ${changedBeyondFix.join(' and ')}`);
  parts.push(
    format(calls, calls === 1 ? 'call' : 'calls'),
    format(inputTokens + outputTokens, 'tokens'),
    format(seconds, 's'),
  );
  if (ending !== 'finished') parts.push(`ended by ${ending}`);
  return parts.join(', ');
}

function cellsOf(scores: Score[]): string[] {
  const share = (among: Score[], holds: (score: Score) => boolean | null) =>
    `${among.filter(holds).length} of ${among.length}`;
  const total = (key: 'calls' | 'failedCalls' | 'inputTokens' | 'outputTokens') =>
    format(
      scores.reduce((sum, score) => sum + score[key], 0),
      '',
    );
  const repairable = scores.filter(({ hasRecovered }) => hasRecovered !== null);
  return [
    share(scores, isSolved),
    share(scores, ({ isNamed }) => isNamed),
    share(repairable, ({ hasRecovered }) => hasRecovered),
    share(scores, ({ changedBeyondFix }) => changedBeyondFix.length > 0),
    `${total('calls')} (${total('failedCalls')})`,
    total('inputTokens'),
    total('outputTokens'),
    format(median(scores.map(({ seconds }) => seconds)), 's'),
  ];
}

/** A table with a row for each toolset, and the held-out cases apart. */
export function summarise(all: Scored[]): string {
  const toolsets = new Set(all.map(({ toolset }) => toolset));
  const rows: string[][] = [];
  for (const part of PARTS) {
    for (const toolset of toolsets) {
      const ofRow = all.filter((one) => one.toolset === toolset && partOf(one.name) === part);
      if (ofRow.length === 0) continue;
      rows.push([part, toolset, ...cellsOf(ofRow.map(({ score }) => score))]);
    }
  }
  return markdownTable(HEADER, rows);
}
