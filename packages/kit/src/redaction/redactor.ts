import { redactAssignments } from './assignments.ts';
import { isJsonDocument, redactJson } from './json.ts';
import { REDACTED } from './mark.ts';
import { isCredentialName } from './names.ts';
import { PLAIN_TEXT, replacePrivateKeys, replaceTokens } from './shapes.ts';
import { Spellings } from './spellings.ts';

/** Shorter values would turn up by chance, and where they were masked would give them away. */
const SHORTEST_SECRET = 6;
/** Rotating credentials must not make a long-lived server ever slower. */
const MOST_ROTATING_SECRETS = 64;

/** To the last `@`: a password that was not encoded may hold one, and a slash too. */
const URL_PASSWORD = /(:\/\/[^\s:/@"'\\]{0,256}:)(?!\d{1,5}[/?#,])(?:(?!:\/\/)[^\s"'\\]){1,256}@/g;
const GO_DSN_PASSWORD = /(?<![\w.-])([\w.-]{1,64}:)[^\s"'\\]{1,256}?@(?=(?:tcp|unix)\()/g;
const BEARER = /(\bBearer +)(?=[\w.~+/-]{0,64}\d)[\w.~+/-]{16,}=*/g;

/** Base64 of a value inside a longer text depends on its offset: these are the characters that only it decides. */
function base64Cores(secret: Buffer): string[] {
  return [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), secret]).toString('base64');
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + secret.length) * 4) / 3));
  });
}

function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const base64 = [bytes.toString('base64'), ...base64Cores(bytes)];
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ '': secret }).toString().slice(1),
    bytes.toString('hex'),
    bytes.toString('hex').toUpperCase(),
    ...base64,
    ...base64.map((text) => text.replaceAll('+', '-').replaceAll('/', '_')),
  ];
}

/** Masks what gives itself away as a credential by its shape or by the name beside it. */
function redactShapes(text: string): string {
  let result = replaceTokens(
    replacePrivateKeys(text, () => REDACTED),
    REDACTED,
  );
  if (result.includes('@')) {
    result = result.replace(URL_PASSWORD, `$1${REDACTED}@`);
    if (/@(?:tcp|unix)\(/.test(result)) result = result.replace(GO_DSN_PASSWORD, `$1${REDACTED}@`);
  }
  return redactAssignments(result.replace(BEARER, `$1${REDACTED}`));
}

/** Masks the secrets that it was told of, plain or encoded, and whatever else looks like one. */
export class Redactor {
  readonly #lasting = new Set<string>();
  readonly #rotating = new Set<string>();
  /** Worked out at first need, since secrets may be added by the hundred. */
  #knownSpellings: Spellings | undefined;

  /** The last text that held no shape. A result is redacted for the model, and at once again for the record. */
  #shapeless = '';

  constructor(secrets: Iterable<string | undefined> = []) {
    for (const secret of secrets) this.add(secret);
  }

  add(secret: string | undefined): void {
    this.#learn(this.#lasting, secret);
  }

  /** For a credential that is replaced every so often: only the latest ones are remembered. */
  addRotating(secret: string | undefined): void {
    if (secret !== undefined && this.#rotating.has(secret)) return;
    const [oldest] = this.#rotating;
    if (oldest !== undefined && this.#rotating.size >= MOST_ROTATING_SECRETS) this.#rotating.delete(oldest);
    this.#learn(this.#rotating, secret);
  }

  #learn(known: Set<string>, value: string | undefined): void {
    // A header's value is a secret without its scheme too.
    const secret = value?.trim().replace(/^(?:Bearer|Basic|Token|ApiKey) +/i, '');
    if (secret === undefined || secret.length < SHORTEST_SECRET || known.has(secret)) return;
    known.add(secret);
    this.#knownSpellings = undefined;
  }

  get #spellings(): Spellings {
    this.#knownSpellings ??= new Spellings([...this.#lasting, ...this.#rotating].flatMap(spellingsOf));
    return this.#knownSpellings;
  }

  /** A redactor for one job, which knows these secrets as well. */
  knowing(secrets: Iterable<string>): Redactor {
    return new Redactor([...this.#lasting, ...this.#rotating, ...secrets]);
  }

  /** Whether the text holds a secret that this redactor was told of. */
  holdsKnownSecret(text: string): boolean {
    return this.#spellings.candidatesIn(text).some((spelling) => text.includes(spelling));
  }

  redact(text: string): string {
    if (PLAIN_TEXT.test(text)) return this.redactKnown(text);
    if (isJsonDocument(text)) return redactJson(text, (string) => this.redact(string));
    const rest = this.redactKnown(text);
    if (rest === this.#shapeless) return rest;
    const result = redactShapes(rest);
    if (result === rest) this.#shapeless = rest;
    return result;
  }

  /** Masks only the secrets that this redactor was told of. */
  redactKnown(text: string): string {
    let result = text;
    for (const spelling of this.#spellings.candidatesIn(text))
      if (result.includes(spelling)) result = result.replaceAll(spelling, REDACTED);
    return result;
  }

  /** A copy of JSON data with every string redacted, and those under a credential's name masked whole. */
  redactData(value: unknown): unknown {
    if (typeof value === 'string') return this.redact(value);
    if (Array.isArray(value)) return value.map((item) => this.redactData(item));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        this.redact(key),
        typeof item === 'string' && item !== '' && isCredentialName(key) ? REDACTED : this.redactData(item),
      ]),
    );
  }
}
