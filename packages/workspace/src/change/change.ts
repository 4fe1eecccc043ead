// What `write` and `edit` ask for, and the change to one file that comes of it.
import type { Redactor } from '@bowline/kit';
import type { Span, TextChange } from '@bowline/kit/edits';
import type { TextFile } from '../files/text-file.ts';

/** The file that a call is about, as it is now. */
interface Target {
  real: string;
  name: string;
  before: TextFile | undefined;
  /** The name that says how to mask it. */
  maskedAs: string;
  /** Its masked values, if it is a file that bears secrets. */
  hidden: Span[];
}

/** What the call would make of that file. */
interface NewContent extends Pick<TextChange, 'after' | 'replacements' | 'written'> {
  /** A value that is masked now would no longer be. */
  revealsSecrets?: boolean;
  summary: string;
}

export type Change = Target & NewContent;

/** A call of `write` or `edit`. */
export interface ChangeRequest {
  tool: 'write' | 'edit';
  path: string;
  newContent(target: Target, redactor: Redactor): NewContent;
}
