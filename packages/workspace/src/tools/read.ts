import { byteLength, fitLines, shorten, UsageError } from '@bowline/kit';
import { z } from 'zod';
import { Lines } from '../files/lines.ts';
import { requireText } from '../files/text-file.ts';
import { defineTool } from '../workspace.ts';
import { path } from './arguments.ts';

const ROOM_FOR_NOTE = 200;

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
      const lines = new Lines((await requireText(boundary.readable(path), path)).text, redactor);
      if (lines.count === 0) return '(empty file)';
      const first = offset || 1;
      if (first > lines.count) throw new UsageError(`${path} ends at line ${lines.count}.`);
      const room = maxBytes - ROOM_FOR_NOTE;
      function* numbered(): Generator<string> {
        for (let number = first; number <= lines.count && number < first + limit; number++) {
          const line = `${number}\t${lines.at(number)}`;
          yield byteLength(line) < room
            ? line
            : `${shorten(line, room - 100)} [The line goes on; use bash with cut to see the rest.]`;
        }
      }
      const shown = fitLines(numbered(), room);
      const next = first + shown.length;
      if (next <= lines.count)
        shown.push(`[Lines ${first} to ${next - 1} of ${lines.count}. Go on with offset ${next}.]`);
      return shown.join('\n');
    }),
});
