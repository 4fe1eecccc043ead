/** A longer cell pushes its own row along instead of widening every row. */
const MAX_PADDED_WIDTH = 48;

/** Rows as aligned lines. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, index) => {
      if (cell.length <= MAX_PADDED_WIDTH) widths[index] = Math.max(widths[index] ?? 0, cell.length);
    });
  }
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Objects as a table, with the named keys as its heading. */
export function table<Key extends string>(
  rows: readonly Partial<Record<Key, string | number>>[],
  keys: readonly Key[],
): string {
  const heading = keys.map((key) => key.toUpperCase());
  return columns([heading, ...rows.map((row) => keys.map((key) => oneLine(String(row[key] ?? '-'))))]).join('\n');
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function indent(text: string, by = '  '): string {
  return text.replace(/^(?=.)/gm, by);
}
