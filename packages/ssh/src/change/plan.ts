// Works out what ssh_edit or ssh_write would do to a file, and how that could be taken back. It reaches no host.
import { formatBytes, type Redactor, UsageError } from '@bowline/kit';
import {
  contentOf,
  differences,
  editableText,
  encodeLike,
  overlapsSpan,
  type Replacement,
  type Span,
  stayHidden,
  type TextChange,
} from '@bowline/kit/edits';
import { refuseCredentialPlace } from '../places/credential-places.ts';
import { maskingOf } from '../read/masking.ts';
import { type Access, checkCanReplace, type Look } from './look.ts';
import { MAX_FILE_BYTES } from './look-script.ts';
import type { Reversal } from './store.ts';

export interface ChangeRequest {
  host: string;
  path: string;
  sudo: boolean;
  /** The texts that the caller gave. */
  written: string[];
  /** `old` is undefined if there is no file. `hidden` are its masked values. */
  newContent(old: string | undefined, hidden: Span[]): { text: string; replacements: Replacement[] };
}

export interface Plan {
  look: Look;
  change: TextChange;
  bytes: Buffer;
  /** For a `copy`, its path is that of the folder, since the change has no ID yet. */
  reversal: Reversal;
  /** What the diff does not show. */
  warnings: string[];
  revealsSecrets: boolean;
}

/** The lines that go are kept on this machine, unless they hold a secret. Then the old file is kept on its own host. */
function reversalOf(look: Look, old: string, after: string, hidden: Span[], redactor: Redactor): Reversal {
  if (!look.bytes) return { kind: 'delete' };
  const runs = differences(old, after);
  const replacements = runs.map((run) => ({ ...run.after, text: old.slice(run.before.start, run.before.end) }));
  const removed = replacements.map(({ text }) => text).join('');
  const holdsSecret = runs.some((run) => overlapsSpan(hidden, run.before)) || redactor.redact(removed) !== removed;
  if (!holdsSecret) return { kind: 'lines', replacements };
  if (look.copiesFolder) return { kind: 'copy', path: look.copiesFolder };
  const reason =
    'the lines that go hold a secret, which is never stored on this machine, and the user has no home folder on the host to keep a copy in';
  return { kind: 'none', reason };
}

/** Throws if the change cannot be made. Such an error tells something about the file. */
export function planChange(request: ChangeRequest, access: Access, look: Look, redactor: Redactor): Plan {
  for (const path of [look.real, ...look.otherPaths]) refuseCredentialPlace(path);
  checkCanReplace(look, access);
  const name = `${request.host}:${look.real}`;
  const before = look.bytes && editableText(look.bytes, name);
  const old = contentOf(before);
  const maskedAs = maskingOf([look.real, request.path, ...look.otherPaths], old).path;
  const hidden = redactor.findInFile(old, maskedAs);

  const { text: after, replacements } = request.newContent(before && old, hidden);
  const bytes = encodeLike(before, after);
  if (bytes.length > MAX_FILE_BYTES)
    throw new UsageError(`The file would be larger than ${formatBytes(MAX_FILE_BYTES)}.`);
  if (look.bytes?.equals(bytes)) throw new UsageError(`${name} has this content already.`);

  const revealsSecrets = !stayHidden(hidden, redactor.findInFile(after, maskedAs), replacements);
  const warnings: string[] = [];
  if (replacements.some((replacement) => overlapsSpan(hidden, replacement))) {
    warnings.push('This overwrites a masked value, which the model could not read.');
  }
  if (revealsSecrets) warnings.push('After this edit, the model can read a value that was masked.');
  if (look.hardLinks > 1)
    warnings.push('The file has other hard links. They keep the old text, and undo does not join them again.');

  // Undo will work on the text as it is read back, which may have gained a byte order mark.
  const stored = contentOf(editableText(bytes, name));
  return {
    look,
    change: { name, maskedAs, before, after, replacements, written: request.written },
    bytes,
    reversal: reversalOf(look, old, stored, hidden, redactor),
    warnings,
    revealsSecrets,
  };
}
