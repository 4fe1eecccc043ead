// Where in a text its masked values lie, so that `edit` can neither probe them nor bring them into view.
import { isSecretBearing, type Redactor } from '@bowline/kit';
import type { Span } from '@bowline/kit/edits';
import { mayBearSecrets } from './masking.ts';

/** The masked values of a file that bears secrets, in order. None for any other file. */
export function hiddenSpans(text: string, path: string, redactor: Redactor): Span[] {
  return mayBearSecrets(path) && isSecretBearing(path, text) ? redactor.findInFile(text, path) : [];
}
