import { posix } from 'node:path';
import { fitLines } from '@bowline/kit';
import picomatch from 'picomatch';
import { z } from 'zod';
import { INCOMPLETE_LISTING_NOTE, listFiles } from '../files/listing.ts';
import { defineTool } from '../workspace.ts';

const ROOM_FOR_NOTES = 300;

/** Splits a pattern into the path that it starts with, and the rest. The rest is empty if it has no wildcard. */
function splitPattern(pattern: string): { base: string; rest: string } {
  const matchesAtAnyDepth = !pattern.includes('/') && pattern !== '.' && pattern !== '..';
  if (matchesAtAnyDepth) return { base: '', rest: `**/${pattern}` };
  const { base, glob: rest } = picomatch.scan(pattern, { unescape: true });
  return { base, rest };
}

export const glob = defineTool({
  name: 'glob',
  effect: 'read',
  description:
    'Use to find files in the workspace by name. Leaves out what .gitignore does. To search their text use grep.',
  input: {
    pattern: z
      .string()
      .min(1)
      .max(1000)
      .describe('Such as deploy/**/*.{yaml,yml}. With no slash it matches at any depth.'),
  },
  run: ({ pattern }, { workspace, signal, maxBytes, dataBytes }) =>
    workspace.reading(signal, async (boundary) => {
      const { base, rest } = splitPattern(pattern);
      const real = boundary.readable(base || '.');
      const name = boundary.nameOf(real);
      const under = rest || real === boundary.root ? real : posix.dirname(real);
      const { files, links, complete } = await listFiles(boundary, { signal, under });
      const fits = picomatch(rest || '**', { dot: true });
      const start = name === '.' ? '' : `${name}/`;
      function matches(path: string): boolean {
        if (!rest && path === name) return true;
        return path.startsWith(start) && fits(path.slice(start.length));
      }
      const found = [...files, ...links].filter(matches).sort();

      const lines = fitLines(found, maxBytes - ROOM_FOR_NOTES);
      if (found.length === 0)
        lines.push('No file matches. Ignored files are left out. For what a folder holds, use FOLDER/**.');
      else if (lines.length < found.length)
        lines.push(`[${found.length - lines.length} more of ${found.length}. Narrow the pattern.]`);
      const text = [...lines, ...(complete ? [] : [INCOMPLETE_LISTING_NOTE])].join('\n');
      // Half of the room is left for JSON's quotes and escapes.
      return { text, data: { paths: fitLines(found, dataBytes / 2) } };
    }),
});
