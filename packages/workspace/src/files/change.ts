import { createHash } from 'node:crypto';
import { type CallContext, type Preview, RefusedError } from '@bowline/kit';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Boundary } from '../boundary/boundary.ts';
import type { Workspace } from '../workspace.ts';
import { listFiles } from './listing.ts';
import { BOM, saveText, type TextFile } from './text-file.ts';

const DIFF_TIMEOUT_MS = 2000;

/** What `write` or `edit` would make of one file. */
export interface Change {
  real: string;
  name: string;
  before: TextFile | undefined;
  /** With its byte order mark, if it is to have one. */
  after: string;
  summary: string;
}

type Plan = (boundary: Boundary) => Promise<Change>;
type Context = CallContext & { workspace: Workspace };

const contentOf = (file: TextFile | undefined): string => (file?.bom ? BOM : '') + (file?.text ?? '');

const idOf = ({ real, before, after }: Change): string =>
  createHash('sha256')
    .update(JSON.stringify([real, before && contentOf(before), after]))
    .digest('hex')
    .slice(0, 32);

function diffOf({ name, before, after }: Change): string {
  const [from, to, old] = [before ? `a/${name}` : '/dev/null', `b/${name}`, contentOf(before)];
  const options = { context: 3, timeout: DIFF_TIMEOUT_MS, headerOptions: FILE_HEADERS_ONLY };
  const patch =
    createTwoFilesPatch(from, to, old, after, undefined, undefined, options) ??
    `--- ${from}\n+++ ${to}\n${old.replace(/^/gm, '-')}\n${after.replace(/^/gm, '+')}`;
  // Where the file has CRLF before and after, showing each CR would only bury the change.
  return (old.includes('\r\n') && after.includes('\r\n') ? patch.replaceAll('\r\n', '\n') : patch).replace(/\n$/, '');
}

export function previewChange(plan: Plan, { workspace, signal }: Context): Promise<Preview> {
  return workspace.reading(signal, async (boundary) => {
    const change = await plan(boundary);
    return { text: diffOf(change), id: idOf(change) };
  });
}

export function applyChange(tool: string, plan: Plan, { workspace, signal, previewId }: Context): Promise<string> {
  return workspace.changing(signal, async (boundary) => {
    const change = await plan(boundary);
    if (previewId !== undefined && previewId !== idOf(change)) {
      throw new RefusedError(`Refused: ${change.name} has changed since the diff was shown. Read it again.`);
    }
    const listing = workspace.checkpoints && (await listFiles(boundary, { signal }));
    const notes = await workspace.checkpoint(`${tool} ${change.name}`, listing, signal);
    if (change.before && listing?.complete && !listing.files.includes(change.name)) {
      notes.push('[The file is ignored, so rewind cannot restore it.]');
    }
    await saveText(change.real, change.after, change.before?.stats);
    return [change.summary, ...notes].join('\n');
  });
}
