// The changes to remote files that were made from this machine. See docs/formats.md.
import { join } from 'node:path';
import { ChangeFolder, type Environment, stateDirectory } from '@bowline/kit';
import { z } from 'zod';

export const FORMAT_VERSION = 1;

const reversal = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('delete') }),
  z.object({
    kind: z.literal('lines'),
    /** What turns the new text back into the old. */
    replacements: z.array(z.object({ start: z.int(), end: z.int(), text: z.string() })),
  }),
  z.object({ kind: z.literal('copy'), path: z.string() }),
  z.object({ kind: z.literal('none'), reason: z.string() }),
]);

const fileChange = z.object({
  version: z.literal(FORMAT_VERSION),
  id: z.string(),
  time: z.iso.datetime(),
  /** Who asked for it, where a team shares the server. */
  caller: z.string().optional(),
  host: z.string(),
  route: z.string(),
  path: z.string(),
  /** The name that says how to mask the file. It may be that of a symlink. */
  maskedAs: z.string(),
  sudo: z.boolean(),
  state: z.enum(['pending', 'done', 'not-in-file', 'undone']),
  /** Slow hashes of the file's bytes, salted with the ID. There is no `before` if the change created the file. */
  before: z.string().optional(),
  after: z.string(),
  reversal,
});

export type Reversal = z.output<typeof reversal>;
export type FileChange = z.output<typeof fileChange>;

export function storeOf(env: Environment): ChangeFolder<FileChange> {
  return new ChangeFolder(join(stateDirectory(env), 'ssh', 'changes'), { schema: fileChange, version: FORMAT_VERSION });
}
