const number = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const format = (value: number, unit: string): string =>
  `${Number.isInteger(value) ? value.toLocaleString('en') : number.format(value)}${/^\w/.test(unit) ? ' ' : ''}${unit}`;

export function markdownTable(header: string[], body: string[][]): string {
  const widths = header.map((title, column) => Math.max(title.length, ...body.map((row) => row[column]?.length ?? 0)));
  return [header, widths.map((width) => '-'.repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}
