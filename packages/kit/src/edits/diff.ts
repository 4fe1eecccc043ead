// The diff of a file's change. Both texts are masked whole, since a few lines of a file may not show that they are secret.
import { diffLines, FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import { REDACTED } from '../redaction/mark.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { replaceSpans, type Span } from '../redaction/spans.ts';
import { maskHunk } from '../tools/preview.ts';
import { contentOf, type EditableText } from './editable-text.ts';
import type { Replacement } from './replace.ts';

const DIFF_TIMEOUT_MS = 2000;

/** What a call would make of one file. */
export interface TextChange {
  name: string;
  /** The name that says how to mask it. */
  maskedAs: string;
  before: EditableText | undefined;
  /** With its byte order mark, if it is to have one. */
  after: string;
  /** What turns the file's content into `after`, in order. */
  replacements: Replacement[];
  /** The texts that the caller gave. */
  written: string[];
}

function linesOf(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

function hunksOf(old: string, after: string): StructuredPatchHunk[] {
  const patch = structuredPatch('', '', old, after, undefined, undefined, { context: 3, timeout: DIFF_TIMEOUT_MS });
  if (patch) return patch.hunks;
  // Finding the shortest diff took too long, so all lines are shown as replaced.
  const removed = linesOf(old).map((line) => `-${line}`);
  const added = linesOf(after).map((line) => `+${line}`);
  return [
    { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: [...removed, ...added] },
  ];
}

/** The runs of whole lines in which two texts differ, each as a span of the old text and one of the new. */
export function differences(old: string, after: string): { before: Span; after: Span }[] {
  const parts = diffLines(old, after, { timeout: DIFF_TIMEOUT_MS });
  if (!parts) return [{ before: { start: 0, end: old.length }, after: { start: 0, end: after.length } }];
  const found = [];
  let inOld = 0;
  let inNew = 0;
  for (const { value, added, removed } of parts) {
    const oldSpan = { start: inOld, end: added ? inOld : inOld + value.length };
    const newSpan = { start: inNew, end: removed ? inNew : inNew + value.length };
    if (added || removed) found.push({ before: oldSpan, after: newSpan });
    inOld = oldSpan.end;
    inNew = newSpan.end;
  }
  return found;
}

/** The file before and after. What was secret before stays hidden, and what the call puts in is left as it is. */
function withOldSecretsMasked(
  { maskedAs, before, replacements }: TextChange,
  redactor: Redactor,
): { old: string; after: string } {
  const old = contentOf(before);
  // A blank is as long as its secret, so the replacements still fit. A text file has no NUL of its own.
  const blanked = replaceSpans(old, redactor.findInFile(old, maskedAs), ({ start, end }) => '\0'.repeat(end - start));
  const masked = (start: number, end?: number): string => blanked.slice(start, end).replace(/\0+/g, REDACTED);
  let after = '';
  let copiedUpTo = 0;
  for (const { start, end, text } of replacements) {
    after += masked(copiedUpTo, start) + text;
    copiedUpTo = end;
  }
  return { old: masked(0), after: after + masked(copiedUpTo) };
}

/** The diff in two forms: `text` has every secret masked, and `question` leaves in what the call itself wrote. */
export function diffOf(change: TextChange, redactor: Redactor): { text: string; question: string } {
  const { name, maskedAs, before, written } = change;
  const old = contentOf(before);
  const hunks = hunksOf(old, change.after);
  // Where the file has CRLF before and after, showing each CR would only bury the change.
  const hidesReturns = old.includes('\r\n') && change.after.includes('\r\n');
  const split = (text: string): string[] => text.split(hidesReturns ? /\r?\n/ : '\n');

  function format(maskedOld: string, maskedAfter: string): string {
    const oldLines = split(maskedOld);
    const newLines = split(maskedAfter);
    const patch = {
      oldFileName: before ? `a/${name}` : '/dev/null',
      newFileName: `b/${name}`,
      oldHeader: undefined,
      newHeader: undefined,
      hunks: hunks.map((hunk) => ({ ...hunk, lines: maskHunk(hunk, oldLines, newLines) })),
    };
    return formatPatch(patch, FILE_HEADERS_ONLY).replace(/\n$/, '');
  }

  const forRecord = withOldSecretsMasked(change, redactor);
  const forApprover = withOldSecretsMasked(change, redactor.forApprover(written));
  return {
    text: format(forRecord.old, redactor.redact(forRecord.after, { path: maskedAs })),
    question: format(forApprover.old, forApprover.after),
  };
}
