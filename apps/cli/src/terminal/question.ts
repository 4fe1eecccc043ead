import type { Question } from '@bowline/agent';
import { visible } from '@bowline/kit';
import { widthOf, type Look, type Paint } from './style.ts';

const CONTEXT_LINE = /^context: .* server: /;
const MOST_REPEATED_WARNINGS = 5;
const LOOKS: [RegExp, Look[]][] = [
  [/^! /, ['yellow', 'bold']],
  [/^\+/, ['green']],
  [/^-/, ['red']],
  [/^@@|^plan: /, ['dim']],
];

export interface Layout {
  /** The preview, all of it, a row of the screen each. */
  body: string[];
  /** What stands right above the prompt, however long the preview is. */
  footer: string[];
}

function rowsOf(line: string, room: number): string[] {
  const rows: string[] = [];
  let [row, width] = ['', 0];
  for (const character of line.replaceAll('\t', '    ')) {
    const own = character < '\x80' ? 1 : widthOf(character);
    if (width + own > room) [rows[rows.length], row, width] = [row, '', 0];
    [row, width] = [row + character, width + own];
  }
  return [...rows, row];
}

/** Each row of the preview is behind a bar, a long line's later rows too, so that none can pass for Bowline's own. */
export function layOut(
  { tool, preview, reason, canRemember }: Pick<Question, 'tool' | 'preview' | 'reason' | 'canRemember'>,
  paint: Paint,
  screen: { columns: number; rows: number },
): Layout {
  const lines = visible(preview).replace(/\n+$/, '').split('\n');
  const [first = ''] = lines;
  const banner: Look[] = ['bold', 'inverse', 'yellow'];
  const hasContext = CONTEXT_LINE.test(first);
  const barred = (line: string, looks = LOOKS.find(([pattern]) => pattern.test(line))?.[1] ?? []): string[] =>
    rowsOf(line, screen.columns - 2).map((row, at) => paint(at === 0 ? '│ ' : '┆ ', 'dim') + paint(row, ...looks));
  const rows = lines.flatMap((line, at) => (at === 0 && hasContext ? barred(` ${line} `, banner) : barred(line)));
  const body = [paint('┌ ', 'dim') + paint(visible(tool), 'bold'), ...rows, paint('└', 'dim')];

  const choices = ['Enter: no', 'y: yes', ...(canRemember ? ['a: yes, and stop asking this'] : []), 'or type why not'];
  const footer = [
    ...(hasContext ? [paint(` ${first} `, ...banner)] : []),
    visible(reason),
    paint(choices.join(' · '), 'dim'),
  ];
  const footerRows = footer.reduce((sum, line) => sum + Math.ceil(widthOf(line) / screen.columns), 1);
  if (body.length + footerRows <= screen.rows) return { body, footer };

  const warnings = lines.filter((line) => line.startsWith('! '));
  const repeated = warnings.slice(0, MOST_REPEATED_WARNINGS).flatMap((line) => barred(line));
  const more = warnings.length > MOST_REPEATED_WARNINGS ? ` and ${warnings.length} warnings` : '';
  const overflow = `The preview has ${lines.length} lines${more}, and does not fit on the screen. v: view it by pages`;
  return { body, footer: [paint(overflow, 'yellow', 'bold'), ...repeated, ...footer] };
}
