import type { Question } from '@bowline/agent';
import { visible } from '@bowline/kit';
import type { Look, Paint } from './style.ts';

const CONTEXT_LINE = /^context: .* server: /;
const LOOKS: [RegExp, Look[]][] = [
  [/^! /, ['yellow', 'bold']],
  [/^\+/, ['green']],
  [/^-/, ['red']],
  [/^@@|^plan: /, ['dim']],
];

export interface Layout {
  /** The preview, every line of it. */
  body: string[];
  /** What stands right above the prompt, however long the preview is. */
  footer: string[];
}

/** Each line of the preview is behind a bar, so that none can pass for Bowline's own. */
export function layOut({ tool, preview, reason, canRemember }: Question, paint: Paint): Layout {
  const lines = visible(preview).replace(/\n+$/, '').split('\n');
  const context =
    lines[0] && CONTEXT_LINE.test(lines[0]) ? paint(` ${lines[0]} `, 'bold', 'inverse', 'yellow') : undefined;
  const bar = paint('│ ', 'dim');
  const painted = lines.map((line, index) =>
    index === 0 && context ? context : paint(line, ...(LOOKS.find(([pattern]) => pattern.test(line))?.[1] ?? [])),
  );
  const choices = ['Enter: no', 'y: yes', ...(canRemember ? ['a: yes, and stop asking this'] : []), 'or type why not'];
  return {
    body: [paint('┌ ', 'dim') + paint(visible(tool), 'bold'), ...painted.map((line) => bar + line), paint('└', 'dim')],
    footer: [...(context ? [context] : []), visible(reason), paint(choices.join(' · '), 'dim')],
  };
}
