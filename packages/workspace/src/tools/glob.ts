import { posix } from 'node:path';
import { fitLines } from '@bowline/kit';
import picomatch from 'picomatch';
import { z } from 'zod';
import { INCOMPLETE, listFiles } from '../files/listing.ts';
import { defineTool } from '../workspace.ts';

const ROOM_FOR_NOTES = 300;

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
  run: ({ pattern }, { workspace, signal, maxBytes }) =>
    workspace.reading(signal, async (boundary) => {
      const anywhere = !pattern.includes('/') && !/^\.\.?$/.test(pattern);
      const { base, glob: rest } = anywhere
        ? { base: '', glob: `**/${pattern}` }
        : picomatch.scan(pattern, { unescape: true });
      const real = boundary.readable(base || '.');
      const name = boundary.nameOf(real);
      const under = rest || real === boundary.root ? real : posix.dirname(real);
      const { files, links, complete } = await listFiles(boundary, { signal, under });
      const fits = picomatch(rest || '**', { dot: true });
      const start = name === '.' ? '' : `${name}/`;
      const found = [...files, ...links]
        .filter((path) => (!rest && path === name) || (path.startsWith(start) && fits(path.slice(start.length))))
        .sort();

      const lines = fitLines(found, maxBytes - ROOM_FOR_NOTES);
      if (found.length === 0)
        lines.push('No file matches. Ignored files are left out. For what a folder holds, use FOLDER/**.');
      else if (lines.length < found.length)
        lines.push(`[${found.length - lines.length} more of ${found.length}. Narrow the pattern.]`);
      return [...lines, ...(complete ? [] : [INCOMPLETE])].join('\n');
    }),
});
