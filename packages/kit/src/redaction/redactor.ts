import type { JsonObject } from '../json.ts';
import { DataMasker } from './data-masker.ts';
import { formatOf, formatOfText } from './file-formats.ts';
import { findSecrets, isPlain, type Search } from './find-secrets.ts';
import { findTokens } from './finders/tokens.ts';
import { findUndecided } from './finders/unfinished.ts';
import { isJsonDocument, isJsonNumber, replaceInJson } from './json.ts';
import type { Place } from './judge/places.ts';
import { KnownValues } from './known-values.ts';
import { ALREADY_MASKED, REDACTED } from './mark.ts';
import { mergeSpans, replaceSpans, splitIntoLines, type Span } from './spans.ts';
import { WrittenText } from './written-text.ts';

const MOST_ROTATING = 64;

export interface RedactOptions {
  /** The file that the text is the whole of. Its name tells the format, and the result keeps the number of lines. */
  path?: string | undefined;
  /** False reads even a secret-bearing file by names and shapes alone, as suits a ConfigMap's `app.env`. */
  strict?: boolean;
}

/** Also masks keys, since data from a model or an outside tool may have a secret anywhere. */
class KeyMasker extends DataMasker {
  readonly #redactor: Redactor;

  constructor(redactor: Redactor) {
    super((text) => redactor.redact(text));
    this.#redactor = redactor;
  }

  protected override maskObject(object: JsonObject, place: Place): JsonObject {
    const entries = Object.entries(super.maskObject(object, place));
    return Object.fromEntries(entries.map(([key, value]) => [this.#redactor.redact(key), value]));
  }
}

/** Masks the secrets that it was told of, plain or encoded, and whatever else is one by its place, name or shape. */
export class Redactor {
  readonly #lasting = new KnownValues();
  readonly #rotating = new KnownValues(MOST_ROTATING);
  readonly #configured = [this.#lasting];
  /** Its own, and those of the redactor that it was made from. */
  #known = [this.#lasting, this.#rotating];
  /** Set if it masks for an approver. */
  #written: WrittenText | undefined;

  /** With `shared`, it also knows what that one was configured with, and spares a second index of it. */
  constructor(secrets: Iterable<string | undefined> = [], shared?: Redactor) {
    if (shared) {
      this.#configured.push(...shared.#configured);
      this.#known.push(...shared.#configured);
    }
    for (const secret of secrets) this.add(secret);
  }

  /** Learns a secret for good, such as one that the config names. */
  add(secret: string | undefined): void {
    this.#lasting.add(secret);
  }

  /** For a credential that is replaced every so often: only the latest ones are remembered. */
  addRotating(secret: string | undefined): void {
    this.#rotating.add(secret);
  }

  /** A redactor for one job, which knows these secrets as well. */
  knowing(secrets: Iterable<string>): Redactor {
    const redactor = new Redactor(secrets);
    redactor.#known = [...redactor.#known, ...this.#known];
    redactor.#written = this.#written;
    return redactor;
  }

  /**
   * A redactor for the question about one call, and for nothing that a model or the record gets. It leaves in whatever
   * stands in `written`, the caller's own data, and never joins lines.
   */
  forApprover(written: unknown): Redactor {
    const redactor = this.knowing([]);
    redactor.#written = new WrittenText(written);
    return redactor;
  }

  /** Whether it was made by `forApprover`. */
  get isForApprover(): boolean {
    return this.#written !== undefined;
  }

  /** Whether it leaves this text in, secret or not, because the caller wrote it and an approver reads it. */
  reveals(text: string): boolean {
    return this.#written?.includes(text) ?? false;
  }

  /** Whether the text holds a secret that this redactor was told of. */
  holdsKnownSecret(text: string): boolean {
    return this.#findKnown(text).length > 0;
  }

  /** Masks a whole text. Cut it only afterwards: half a secret, or a value without its name, is not recognised. */
  redact(text: string, { path, strict = true }: RedactOptions = {}): string {
    if (path !== undefined) return replace(text, this.findInFile(text, path, strict));
    if (isPlain(text) && !this.holdsKnownSecret(text)) return text;
    return replace(text, this.#find(text, formatOfText(text)));
  }

  /** Where the secrets of a whole file are, in order. No span holds a line's end. */
  findInFile(text: string, path: string, strict = true): Span[] {
    const format = formatOf(path, text);
    const search = strict ? format : { syntax: format.syntax };
    return this.#find(text, search).flatMap((span) => splitIntoLines(text, span));
  }

  /** Gives only a part of the text, masked with all that the rest tells about it. */
  redactPart(text: string, part: Span): string {
    return replaceInPart(text, part, this.#find(text, formatOfText(text)));
  }

  /** Gives the end of a text that is still being written, masked also for what its next lines could show to be secret. */
  redactUnfinished(text: string, start: number): string {
    const spans = mergeSpans([...this.#find(text, formatOfText(text)), ...findUndecided(text)]);
    return this.redactKnownLines(replaceInPart(text, { start, end: text.length }, spans));
  }

  /** For a few lines out of a longer text: masks each that is part of a known secret of several lines. */
  redactKnownLines(text: string): string {
    return text.replace(/.+/g, (line) =>
      this.#known.some((values) => values.holdsLineOfValue(line)) ? REDACTED : line,
    );
  }

  /**
   * Masks a text for the person who is to approve it. Nothing is masked by its place alone, since that hides whole
   * lines, and they could hold anything.
   */
  redactPreview(text: string): string {
    return replace(text, this.#find(text, { syntax: 'unknown', ignoresPlace: true }));
  }

  /** Masks only the secrets that this redactor was told of. */
  redactKnown(text: string): string {
    return replaceSpans(text, mergeSpans(this.#findKnown(withMarksHidden(text))));
  }

  /** For a text whose parts were masked before it was laid out: a quick last look, for known secrets and tokens. */
  redactAgain(text: string): string {
    const searched = withMarksHidden(text);
    return replaceSpans(text, mergeSpans([...this.#findKnown(searched), ...findTokens(searched)]));
  }

  /**
   * Masks only the secrets that were given to `add` or the constructor. The others are left out because a caller can
   * cause a value to be learnt, and could so hide its own words from the approver.
   */
  redactConfigured(text: string): string {
    const found: Span[] = [];
    const searched = withMarksHidden(text);
    for (const values of this.#configured) values.findIn(searched, found);
    return replaceSpans(text, mergeSpans(found.flatMap((span) => splitIntoLines(text, span))));
  }

  /** A copy of JSON data with its secrets masked. */
  redactData(value: unknown): unknown {
    return new KeyMasker(this).mask(value);
  }

  #findKnown(text: string): Span[] {
    const found: Span[] = [];
    for (const values of this.#known) values.findIn(text, found);
    return found;
  }

  #find(text: string, search: Search): Span[] {
    const found = this.#findAll(text, search);
    if (!this.#written) return mergeSpans(found);
    const lines = found.flatMap((span) => splitIntoLines(text, span));
    return mergeSpans(lines.filter(({ start, end }) => !this.reveals(text.slice(start, end))));
  }

  #findAll(text: string, { syntax, allValues, ignoresPlace }: Search): Span[] {
    const knowsAny = this.#known.some((values) => !values.isEmpty);
    const findKnown = knowsAny ? (part: string) => this.#findKnown(part) : undefined;
    return findSecrets(withMarksHidden(text), { syntax, allValues, ignoresPlace, findKnown });
  }
}

const withMarksHidden = (text: string): string => text.replaceAll(REDACTED, ALREADY_MASKED);

function replaceInPart(text: string, part: Span, spans: readonly Span[]): string {
  const within = spans
    .filter(({ start, end }) => end > part.start && start < part.end)
    .map(({ start, end }) => ({ start: Math.max(start - part.start, 0), end: end - part.start }));
  return replaceSpans(text.slice(part.start, part.end), within);
}

function replace(text: string, spans: readonly Span[]): string {
  if (spans.length === 0) return text;
  if (isJsonDocument(text)) return replaceInJson(text, spans);
  return replaceSpans(text, spans, (span) => (isJsonNumber(text, span) ? `"${REDACTED}"` : REDACTED));
}
