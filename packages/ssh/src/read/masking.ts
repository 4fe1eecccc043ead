// Decides how a file is masked: whole and by its name, as in the workspace, or a stretch at a time, as a log.
import { formatOf } from '@bowline/kit';

const MEGABYTE = 1024 * 1024;
/** Any file up to this size is masked whole. It is also the context of a stretch: more than the largest Secret. */
export const CONTEXT_SIZE = 2 * MEGABYTE;
/** As in the workspace. */
export const LARGEST_DOCUMENT = 32 * MEGABYTE;
/** One JSON or YAML document, unlike a log that has one on each line. */
const DOCUMENT_START = /^(?:\s*[{[]\s*\n|[{[]\s*["{][^\n]*$|---\s|apiVersion:|kind:)/;

export interface Masking {
  /** The name that tells the redactor the format. */
  path: string;
  /** Up to this many characters, the file is masked whole. */
  wholeUpTo: number;
  /** Whether all its values are secret, as in a `.env`. A stretch of it would not show that. */
  isKeptForSecrets: boolean;
}

function strictnessOf(path: string, sample: string): number {
  const { syntax, allValues } = formatOf(path, sample);
  if (allValues) return 3;
  if (syntax === 'config') return 2;
  return syntax === 'code' ? 0 : 1;
}

/** `paths` are the names that the file goes by: a symlink's and its own. The one that masks most counts. */
export function maskingOf(paths: string[], sample: string): Masking {
  const unrotated = paths.map((path) => path.replace(/(?:\.\d+)?(?:\.gz)?$/, ''));
  const [path = ''] = unrotated.sort((a, b) => strictnessOf(b, sample) - strictnessOf(a, sample));
  const { syntax, allValues } = formatOf(path, sample);
  const isDocument = syntax === 'config' || DOCUMENT_START.test(sample);
  return { path, wholeUpTo: isDocument ? LARGEST_DOCUMENT : CONTEXT_SIZE, isKeptForSecrets: allValues !== undefined };
}
