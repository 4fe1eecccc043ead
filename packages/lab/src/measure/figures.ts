import type { Defer } from '../process/teardown.ts';
import { type Comparison, comparisonTable, holdsAgainstPeers } from './comparison.ts';
import { format, markdownTable } from './format.ts';

/** Measures, and adds to `figures`. What it defers is stopped afterwards. */
export type Suite = (figures: Figures, defer: Defer) => Promise<void>;

interface Row {
  name: string;
  measured: string;
  target?: string;
  holds?: boolean;
}

export class Figures {
  readonly #rows: Row[] = [];
  readonly comparisons: Comparison[] = [];

  /** A figure with no target, such as one side of a ratio. */
  note(name: string, value: number, unit = ''): void {
    this.#rows.push({ name, measured: format(value, unit) });
  }

  atMost(name: string, value: number, limit: number, unit = ''): void {
    this.#rows.push({ name, measured: format(value, unit), target: `≤ ${format(limit, unit)}`, holds: value <= limit });
  }

  atLeast(name: string, value: number, limit: number, unit = ''): void {
    this.#rows.push({ name, measured: format(value, unit), target: `≥ ${format(limit, unit)}`, holds: value >= limit });
  }

  allHold(): boolean {
    return this.#rows.every(({ holds }) => holds !== false) && this.comparisons.every(holdsAgainstPeers);
  }

  /** In Markdown, so that it can go into the docs as it is. */
  table(): string {
    const header = ['figure', 'measured', 'target', 'holds'];
    const verdict = (holds?: boolean) => (holds === undefined ? '' : holds ? 'yes' : 'NO');
    const body = this.#rows.map(({ name, measured, target = '', holds }) => [name, measured, target, verdict(holds)]);
    const tables = [
      body.length > 0 && markdownTable(header, body),
      this.comparisons.length > 0 && comparisonTable(this.comparisons),
    ];
    return tables.filter(Boolean).join('\n\n');
  }
}
