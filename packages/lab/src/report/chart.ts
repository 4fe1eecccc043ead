import { type Comparison, type Entry, shownValue } from '../measure/comparison.ts';

const [LABELS, PANEL, LONGEST_BAR, LINE] = [215, 270, 160, 17];
/** Mid-tones and no background, so that it reads on a light page and on a dark one. */
const [INK, OURS, PEER] = ['#777777', '#2f81f7', '#999999'];

const escaped = (words: string): string => words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const text = (x: number, y: number, words: string, style = ''): string =>
  `<text x="${x}" y="${y}"${style && ` ${style}`}>${escaped(words)}</text>`;
const serversIn = ({ entries }: Comparison): Entry[] => entries.filter(({ role }) => role !== 'reference');
const lengthOf = ({ value }: Entry): number => (typeof value === 'number' ? value : 0);

function panel(comparison: Comparison, x: number, top: number): string[] {
  const entries = serversIn(comparison);
  const most = Math.max(...entries.map(lengthOf));
  const bars = entries.flatMap((entry, index) => {
    const y = top + (index + 1) * LINE;
    const width = Math.ceil((lengthOf(entry) / most) * LONGEST_BAR);
    return [
      `<rect x="${x}" y="${y - 10}" width="${width}" height="11" fill="${entry.role === 'ours' ? OURS : PEER}"/>`,
      text(x + width + 5, y, shownValue(entry, comparison.unit)),
    ];
  });
  return [text(x, top, comparison.job, 'font-weight="bold"'), ...bars];
}

/** Bars from zero, two comparisons to a row, each on its own scale. The two have the same servers. */
export function barChart(comparisons: Comparison[]): string {
  const parts: string[] = [];
  let top = LINE;
  for (let at = 0, left; (left = comparisons[at]); at += 2) {
    const servers = serversIn(left);
    for (const [index, { name }] of servers.entries())
      parts.push(text(LABELS - 8, top + (index + 1) * LINE, name, 'text-anchor="end"'));
    for (const [column, comparison] of comparisons.slice(at, at + 2).entries())
      parts.push(...panel(comparison, LABELS + column * PANEL, top));
    top += (servers.length + 2) * LINE;
  }
  const [width, height] = [LABELS + 2 * PANEL, top + 8];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="sans-serif" font-size="12" fill="${INK}">`,
    '<title>Bowline beside its peers</title>',
    ...parts,
    text(LABELS, top, 'Shorter is better. Each group has its own scale.'),
    '</svg>\n',
  ].join('\n');
}
