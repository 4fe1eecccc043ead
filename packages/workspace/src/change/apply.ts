import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import { type CallContext, nameInAction, type Preview, RefusedError } from '@bowline/kit';
import { contentOf, diffOf } from '@bowline/kit/edits';
import type { Boundary } from '../boundary/boundary.ts';
import type { Coverage, NoCheckpoint } from '../checkpoints/coverage.ts';
import { hiddenSpans } from '../secrets/hidden-spans.ts';
import type { Workspace } from '../workspace.ts';
import type { Change, ChangeRequest } from './change.ts';
import { saveText } from '../files/save.ts';
import { loadText } from '../files/text-file.ts';

type Context = CallContext & { workspace: Workspace };

const previewIdOf = ({ real, before, after }: Change, warnings: readonly string[]): string =>
  createHash('sha256')
    .update(JSON.stringify([real, before && contentOf(before), after, warnings]))
    .digest('hex')
    .slice(0, 32);

/** What the diff does not show. The question says it beforehand, and the result afterwards. */
function warningsAbout({ name, before, revealsSecrets }: Change, coverage: Coverage | NoCheckpoint): string[] {
  if (!before) return [];
  const warnings: string[] = [];
  const unsaved = coverage.warningAbout(name);
  if (unsaved) warnings.push(unsaved);
  if (before.stats.nlink > 1) warnings.push(`${name} has other hard links, which keep the old text.`);
  if (revealsSecrets) warnings.push('After this edit, the model can read a value that was masked.');
  return warnings;
}

async function changeFor(request: ChangeRequest, real: string, boundary: Boundary, context: Context): Promise<Change> {
  const { workspace, signal, redactor } = context;
  const name = boundary.nameOf(real);
  const before = await loadText(real, name);
  const maskedAs = before ? await workspace.secrets.maskedAs(real, before.stats, boundary, signal) : real;
  const target = { real, name, before, maskedAs, hidden: hiddenSpans(contentOf(before), maskedAs, redactor) };
  return { ...target, ...request.newContent(target, redactor) };
}

/** Whether a `write` may drop secrets for good: the model cannot see them, and no checkpoint on disk holds them. */
const losesSecrets = (request: ChangeRequest, change: Change): boolean =>
  request.tool === 'write' && change.hidden.length > 0;

export function needsApproval(request: ChangeRequest, context: Context): Promise<boolean> {
  const { workspace, signal } = context;
  return workspace.reading(signal, async (boundary) => {
    const change = await changeFor(request, boundary.writable(request.path), boundary, context);
    return losesSecrets(request, change);
  });
}

/** The diff and the warnings for a question. Its ID lets `applyChange` refuse if either has changed since. */
export function previewChange(request: ChangeRequest, context: Context): Promise<Preview> {
  const { workspace, signal, redactor } = context;
  return workspace.reading(signal, async (boundary) => {
    const change = await changeFor(request, boundary.writable(request.path), boundary, context);
    const warnings = warningsAbout(change, await workspace.coverage(boundary, signal));
    const { text, question } = diffOf(change, redactor);
    const notes = warnings.map((warning) => `\n! ${warning}`).join('');
    const action = `${change.before ? 'Change' : 'Create'} ${nameInAction(change.name)} in the workspace`;
    return { action, text: text + notes, question: question + notes, id: previewIdOf(change, warnings) };
  });
}

/** Makes a checkpoint and then saves the file, all under the locks. */
export function applyChange(request: ChangeRequest, context: Context): Promise<string> {
  const { workspace, signal, previewId, approved } = context;
  return workspace.changing(signal, (boundary) => {
    const real = boundary.writable(request.path);
    return workspace.locked(dirname(real), signal, async () => {
      const change = await changeFor(request, real, boundary, context);
      const { name } = change;
      const coverage = await workspace.coverage(boundary, signal);
      const warnings = warningsAbout(change, coverage);
      if (previewId !== undefined && previewId !== previewIdOf(change, warnings)) {
        throw new RefusedError(`Refused: ${name} has changed since the diff was shown. Read it again.`);
      }
      if (change.revealsSecrets && previewId === undefined) {
        throw new RefusedError(
          'Refused: after this edit, a value that is masked now would be readable, and nobody has seen the diff. Keep what marks it as a secret.',
        );
      }
      if (!approved && losesSecrets(request, change)) {
        throw new RefusedError(
          `Refused: ${name} holds secrets that you cannot see, which this would drop, and nobody was asked. Use edit, which keeps them.`,
        );
      }
      await workspace.checkpoint(`${request.tool} ${name}`, boundary, coverage, signal);
      await saveText(change);
      const notes = change.before ? warnings.map((warning) => `[${warning}]`) : workspace.noteIfUnsaved(coverage);
      return [change.summary, ...notes].join('\n');
    });
  });
}
