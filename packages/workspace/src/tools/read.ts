import { byteLength, fitLines, shorten, UsageError } from '@bowline/kit';
import { z } from 'zod';
import { requireText } from '../files/text-file.ts';
import { maskedLines } from '../secrets/masking.ts';
import { defineTool } from '../workspace.ts';
import { path } from './arguments.ts';

const ROOM_FOR_NOTE = 200;

/** Lines `first` to `last`, counted from 1. A line that would not fit in `room` bytes alone is cut. */
function* numberedLines(lines: readonly string[], first: number, last: number, room: number): Generator<string> {
  for (let number = first; number <= last; number++) {
    const line = `${number}\t${lines[number - 1]}`;
    if (byteLength(line) < room) yield line;
    else yield `${shorten(line, room - 100)} [The line goes on; use bash with cut to see the rest.]`;
  }
}

export const read = defineTool({
  name: 'read',
  effect: 'read',
  description:
    'Use to see a text file in the workspace, with line numbers. To find a file use glob, and to find text use grep.',
  input: {
    path,
    offset: z.int().min(0).optional().describe('The first line to show, from 1.'),
    limit: z.int().min(1).optional().describe('How many lines to show.'),
  },
  run: ({ path, offset, limit = Infinity }, { workspace, signal, redactor, maxBytes }) =>
    workspace.reading(signal, async (boundary) => {
      const real = boundary.readable(path);
      const { text, stats } = await requireText(real, path);
      const maskedAs = await workspace.secrets.maskedAs(real, stats, boundary, signal);
      const lines = maskedLines(text, maskedAs, redactor);
      if (lines.length === 0) return '(empty file)';
      const first = offset || 1;
      if (first > lines.length) throw new UsageError(`${path} ends at line ${lines.length}.`);
      const room = maxBytes - ROOM_FOR_NOTE;
      const last = Math.min(lines.length, first + limit - 1);
      const shown = fitLines(numberedLines(lines, first, last, room), room);
      const next = first + shown.length;
      if (next <= lines.length)
        shown.push(`[Lines ${first} to ${next - 1} of ${lines.length}. Go on with offset ${next}.]`);
      return { text: shown.join('\n'), data: { lines_left: lines.length + 1 - next } };
    }),
});
