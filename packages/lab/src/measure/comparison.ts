import { format, markdownTable } from './format.ts';

export interface Entrant {
  name: string;
  /** A reference, such as kubectl, gives the scale and is not competed with. */
  role: 'reference' | 'ours' | 'peer';
}

export interface Entry extends Entrant {
  /** Less is better. Text says why it failed the job. */
  value: number | string;
}

/** One figure, for each of those who did the same job in the same run. */
export interface Comparison {
  job: string;
  unit: 'ms' | 'bytes' | 'MB';
  /** Whether being behind fails the run. */
  isTarget: boolean;
  entries: Entry[];
}

const valuesOf = ({ entries }: Comparison, role: Entrant['role']): number[] =>
  entries.flatMap((entry) => (entry.role === role && typeof entry.value === 'number' ? entry.value : []));

/** Ours as a multiple of the best peer's, to two digits: a smaller lead is none. Undefined when no peer did the job. */
function againstBestPeer(comparison: Comparison): number | undefined {
  const [[ours = NaN], peers] = [valuesOf(comparison, 'ours'), valuesOf(comparison, 'peer')];
  return peers.length > 0 ? Number((ours / Math.min(...peers)).toPrecision(2)) : undefined;
}

/** With no peer to compare with, nothing was shown. */
export const holdsAgainstPeers = (comparison: Comparison): boolean =>
  !comparison.isTarget || (againstBestPeer(comparison) ?? NaN) < 1;

function standing(comparison: Comparison): string {
  const ratio = againstBestPeer(comparison);
  if (ratio === undefined) return 'no peer did it';
  return `${format(ratio, '×')}, ${ratio < 1 ? 'ahead' : ratio === 1 ? 'level' : 'behind'}`;
}

export const shownValue = ({ value }: Entry, unit: string): string =>
  typeof value === 'number' ? format(value, unit) : `fails: ${value}`;

export function comparisonTable(comparisons: Comparison[]): string {
  const names = [...new Set(comparisons.flatMap(({ entries }) => entries.map(({ name }) => name)))];
  const rows = comparisons.map((comparison) => {
    const { job, unit, isTarget, entries } = comparison;
    const cells = new Map(entries.map((entry) => [entry.name, shownValue(entry, unit)]));
    const target = isTarget ? ['< 1×', holdsAgainstPeers(comparison) ? 'yes' : 'NO'] : ['', ''];
    return [job, ...names.map((name) => cells.get(name) ?? ''), standing(comparison), ...target];
  });
  return markdownTable(['figure', ...names, 'against the best peer', 'target', 'holds'], rows);
}
