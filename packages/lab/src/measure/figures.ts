import type { Defer } from '../process/teardown.ts';

/** Measures, and adds to `figures`. What it defers is stopped afterwards. */
export type Suite = (figures: Figures, defer: Defer) => Promise<void>;

interface Row {
  name: string;
  measured: string;
  target?: string;
  holds?: boolean;
}

const number = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const format = (value: number, unit: string) =>
  `${Number.isInteger(value) ? value.toLocaleString('en') : number.format(value)}${/^\w/.test(unit) ? ' ' : ''}${unit}`;

export class Figures {
  readonly #rows: Row[] = [];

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
    return this.#rows.every(({ holds }) => holds !== false);
  }

  /** In Markdown, so that it can go into the docs as it is. */
  table(): string {
    const header = ['figure', 'measured', 'target', 'holds'];
    const verdict = (holds?: boolean) => (holds === undefined ? '' : holds ? 'yes' : 'NO');
    const body = this.#rows.map(({ name, measured, target = '', holds }) => [name, measured, target, verdict(holds)]);
    const widths = header.map((title, column) =>
      Math.max(title.length, ...body.map((row) => row[column]?.length ?? 0)),
    );
    return [header, widths.map((width) => '-'.repeat(width)), ...body]
      .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
      .join('\n');
  }
}
