import { listSome } from '@bowline/kit';

// Reasons that are no fault: most folders have such files.
export const OTHER_TYPE = 'a type that is not read';
export const NO_ALERT_RULES = 'YAML with no alert rules';
export const HIDDEN = 'a leading dot, or node_modules';
const ORDINARY_REASONS = [OTHER_TYPE, NO_ALERT_RULES, HIDDEN];

/** Those that may be runbooks are named before images and scripts. */
const MAY_BE_PROSE = /\.(?:pdf|docx?|odt|rtf|org|ipynb|wiki|textile)$|(?:^|\/)[^./]+$/i;

/** The files of a folder that are not in its index, and why. */
export class SkippedFiles {
  readonly #failures: string[] = [];
  readonly #leftOut = new Map<string, string[]>(ORDINARY_REASONS.map((reason) => [reason, []]));

  add(name: string, reason: string): void {
    const names = this.#leftOut.get(reason);
    if (names) names.push(name);
    else this.#failures.push(`${name} (${reason})`);
  }

  /** A sentence on the documents that could not be read, if there are any. */
  failures(mostNamed: number): string[] {
    return this.#failures.length > 0 ? [`Not searched: ${listSome(this.#failures, mostNamed)}.`] : [];
  }

  /** A sentence for each kind of file that is never read. */
  leftOut(mostNamed: number): string[] {
    const sentences: string[] = [];
    for (const [reason, names] of this.#leftOut) {
      if (names.length === 0) continue;
      const prose = names.filter((name) => MAY_BE_PROSE.test(name));
      const others = names.filter((name) => !MAY_BE_PROSE.test(name));
      sentences.push(`Skipped (${reason}): ${listSome([...prose, ...others], mostNamed)}.`);
    }
    return sentences;
  }
}
