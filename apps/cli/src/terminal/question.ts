import type { Question } from '@bowline/agent';
import { oneLine, visible, withoutTitle } from '@bowline/kit';
import { printable, splitAtWords } from './rows.ts';
import { widthOf, type Look, type Paint } from './style.ts';

const MOST_REPEATED_WARNINGS = 5;
const BANNER: Look[] = ['bold', 'inverse', 'yellow'];
/** The marks with which a preview's line may begin, as in a diff. They decide only how the line is shown. */
const LOOKS: [RegExp, Look[]][] = [
  [/^! /, ['yellow', 'bold']],
  [/^\+/, ['green']],
  [/^-/, ['red']],
  [/^@@/, ['dim']],
];

export interface Layout {
  /** The whole preview, as rows of the screen. */
  body: string[];
  /** What stands right above the prompt, however long the preview is. */
  footer: string[];
  /** The question itself, such as "Scale web from 2 to 3 in staging?" */
  prompt: string;
}

function looksOf(line: string): Look[] {
  return LOOKS.find(([pattern]) => pattern.test(line))?.[1] ?? [];
}

/** Lays a question out. Every row of the preview stands behind a bar, so that none can pass for Bowline's own words. */
export function layOut(
  question: Pick<Question, 'tool' | 'action' | 'preview' | 'startsWithTarget' | 'reason' | 'canRemember'>,
  paint: Paint,
  screen: { columns: number; rows: number },
): Layout {
  const { tool, action, preview, startsWithTarget, reason, canRemember } = question;
  const barred = (line: string, looks = looksOf(line)): string[] =>
    splitAtWords(printable(line), screen.columns - 2).map(
      (row, at) => paint(at === 0 ? '│ ' : '┆ ', 'dim') + paint(row, ...looks),
    );

  const prompt = visible(oneLine(`${action ?? `Approve ${tool}`}?`));
  const lines = withoutTitle(preview.replace(/\n+$/, '').split('\n'), action, startsWithTarget).map(visible);
  const banner = startsWithTarget ? ` ${lines[0]} ` : undefined;
  const rows = lines.flatMap((line, at) => (at === 0 && banner ? barred(banner, BANNER) : barred(line)));
  const body = [paint('┌ ', 'dim') + paint(visible(tool), 'bold'), ...rows, paint('└', 'dim')];

  const choices = ['Enter: no', 'y: yes'];
  if (canRemember) choices.push('a: yes, and stop asking this');
  choices.push('or type why not');
  const prose = (text: string, ...looks: Look[]): string[] =>
    splitAtWords(printable(text), screen.columns).map((row) => paint(row, ...looks));
  const footer = [...prose(reason), ...prose(choices.join(' · '), 'dim')];

  const below = [...footer, `${prompt} [y/N] y`];
  const rowsBelow = below.reduce((sum, line) => sum + Math.ceil(widthOf(line) / screen.columns), 0);
  if (body.length + rowsBelow <= screen.rows) return { body, footer, prompt };

  // The top of the preview has scrolled away, so its target and its warnings are shown again.
  const target = banner ? barred(banner, BANNER) : [];
  const warnings = lines.filter((line) => line.startsWith('! '));
  const repeated = warnings.slice(0, MOST_REPEATED_WARNINGS).flatMap((line) => barred(line));
  const more = warnings.length > MOST_REPEATED_WARNINGS ? ` and ${warnings.length} warnings` : '';
  const overflow = `The preview has ${lines.length} lines${more}, and does not fit on the screen. v: view it by pages`;
  return { body, footer: [...prose(overflow, 'yellow', 'bold'), ...target, ...repeated, ...footer], prompt };
}
