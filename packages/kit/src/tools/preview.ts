// A preview has two readers. The record, which a model may read, gets it masked. The person who is asked gets it with
// the caller's own words left in, since whatever is masked there would run or be saved unseen.
import { indent, oneLine } from '../text/columns.ts';
import type { Preview } from './protocol.ts';
import { REDACTED } from '../redaction/mark.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { spellingsOf, textsIn } from '../redaction/written-text.ts';

type Arguments = Readonly<Record<string, unknown>>;

/** A diff's line as it looks on the screen, less its sign. White space at its end cannot be seen, but a CR is spelt out. */
function looksOf(line: string): string {
  const seen = line.endsWith('\r') ? line : line.trimEnd();
  return seen.slice(1);
}

function noteOn(shown: string, isSame: boolean): string {
  if (shown.includes(REDACTED))
    return isSame
      ? '  (the same hidden value as in the removed line)'
      : '  (this hidden value differs from the removed one)';
  return isSame ? '' : '  (differs in the white space at its end)';
}

/** Says what sets each `+` line of a diff apart from a `-` line that looks the same. `real` has the lines unmasked. */
export function explainLookAlikes(shown: readonly string[], real: readonly string[]): string[] {
  const removedLooks = new Set(shown.filter((line) => line.startsWith('-')).map(looksOf));
  const removed = new Set(real.filter((line) => line.startsWith('-')).map((line) => line.slice(1)));
  return shown.map((line, index) => {
    if (!line.startsWith('+') || !removedLooks.has(looksOf(line))) return line;
    return line + noteOn(line, removed.has(real[index]?.slice(1) ?? ''));
  });
}

/** Masks a hunk that was worked out from the real texts, by taking each of its lines from the masked texts instead. */
export function maskHunk(
  hunk: { oldStart: number; newStart: number; lines: readonly string[] },
  maskedBefore: readonly string[],
  maskedAfter: readonly string[],
): string[] {
  let oldIndex = hunk.oldStart - 1;
  let newIndex = hunk.newStart - 1;
  const shown = hunk.lines.map((line) => {
    const sign = line.charAt(0);
    // "\ No newline at end of file"
    if (sign === '\\') return line;
    const text = sign === '+' ? maskedAfter[newIndex] : maskedBefore[oldIndex];
    if (sign !== '+') oldIndex++;
    if (sign !== '-') newIndex++;
    return sign + (text ?? '');
  });
  return explainLookAlikes(shown, hunk.lines);
}

/**
 * Spells out each argument that the question does not show whole. A preview may write an argument in a form of its
 * own, which the redactor does not know for the caller's words, and so masks.
 */
function argumentsNotShown(question: string, args: Arguments): string {
  const shownLines = new Set(question.split('\n').map((line) => line.trim()));
  const isShown = (line: string): boolean =>
    shownLines.has(line) || spellingsOf(line).some((spelling) => question.includes(spelling));
  let appendix = '';
  for (const [name, value] of Object.entries(args)) {
    const lines = [...textsIn(value)].flatMap((text) => text.split('\n').map((line) => line.trim()));
    if (typeof value === 'number' || lines.every(isShown)) continue;
    const unmasked = typeof value === 'string' ? value : JSON.stringify(value);
    appendix += `\nThe argument ${name}, unmasked:\n${indent(unmasked)}`;
  }
  return appendix;
}

/** For a text that may be a diff, and has as many lines after masking as before. */
function withNotes(masked: string, real: string): string {
  return masked === real ? real : explainLookAlikes(masked.split('\n'), real.split('\n')).join('\n');
}

function questionFrom(text: string, args: Arguments, redactor: Redactor): string {
  const masked = redactor.forApprover(args).redactPreview(text);
  return masked === text ? text : withNotes(masked, text) + argumentsNotShown(masked, args);
}

/** A tool's preview of a call, made fit for both readers. `args` are the arguments that the person may see. */
export function previewForReaders(
  preview: Preview,
  args: Arguments,
  redactor: Redactor,
): Preview & { question: string } {
  const question = preview.question ?? questionFrom(preview.text, args, redactor);
  return {
    ...preview,
    ...(preview.action && { action: oneLine(redactor.redact(preview.action)) }),
    text: redactor.redact(preview.text),
    question: withNotes(redactor.redactConfigured(question), question),
  };
}
