import { secretsOfEntry } from '@bowline/kit';
import type { Secret } from '../objects/kinds.ts';
import { fieldOf, isFields } from '../objects/json.ts';
import { lastAppliedTo } from '../objects/last-applied.ts';

const MOST_ENTRIES = 50_000;
const MOST_CHARACTERS = 32 * 1024 * 1024;
/** Large, and given to no pod. */
export const HELM_RELEASE = 'helm.sh/release.v1';

type Entry = [key: string, value: string];

function entriesIn(data: unknown, encoding: BufferEncoding): Entry[] {
  if (!isFields(data)) return [];
  return Object.entries(data).map(([key, value]) => [key, Buffer.from(String(value), encoding).toString()]);
}

/** Decoded. kubectl's copy of the manifest may still hold the values from before a rotation. */
function entriesOf(secret: Secret): Entry[] {
  return [secret, lastAppliedTo(secret)].flatMap((version) => [
    ...entriesIn(fieldOf(version, 'data'), 'base64'),
    ...entriesIn(fieldOf(version, 'stringData'), 'utf8'),
  ]);
}

/** The strings to mask for one Secret: its values and their secret parts, but not its hosts, ports and user names. */
export function secretsIn(secret: Secret): string[] {
  return entriesOf(secret).flatMap(([key, value]) => secretsOfEntry(key, value));
}

interface SeenEntry {
  /** Whose rights read it. */
  reader: string;
  server: string;
  namespace: string | undefined;
  name: string;
  entry: Entry;
  /** Worked out at first need. */
  secrets?: string[];
}

interface Memory {
  entries: Map<string, SeenEntry>;
  characters: number;
}

/**
 * The values of the Secrets that this process has read, for any reason. A pod goes on using, and printing, a value
 * that its Secret no longer holds. Past its limits, this forgets what it saw longest ago.
 */
export class SeenSecrets {
  readonly #memory: Memory;
  readonly #reader: string;
  /** The readers whose values it knows. A mask confirms a guess at a value, so it uses none that others have read. */
  readonly #known: readonly string[];

  constructor(memory: Memory = { entries: new Map(), characters: 0 }, reader = '', others: readonly string[] = []) {
    this.#memory = memory;
    this.#reader = reader;
    this.#known = [reader, ...others];
  }

  /** For a reader with other rights. It shares only the limits with this one. */
  onlyOf(reader: string): SeenSecrets {
    return new SeenSecrets(this.#memory, reader);
  }

  /** For a reader with further rights. It knows what this one does, and keeps its own values to itself. */
  extendedFor(reader: string): SeenSecrets {
    return new SeenSecrets(this.#memory, reader, this.#known);
  }

  add(server: string, secret: Secret): void {
    if (secret.type === HELM_RELEASE) return;
    const { namespace, name } = secret.metadata;
    for (const entry of entriesOf(secret)) {
      const key = JSON.stringify([this.#reader, server, namespace, name, entry]);
      const seen = this.#memory.entries.get(key) ?? { reader: this.#reader, server, namespace, name, entry };
      this.#forget(key);
      this.#memory.entries.set(key, seen);
      this.#memory.characters += key.length;
    }
    for (const oldest of this.#memory.entries.keys()) {
      if (this.#memory.entries.size <= MOST_ENTRIES && this.#memory.characters <= MOST_CHARACTERS) break;
      this.#forget(oldest);
    }
  }

  /** The strings to mask, by the name of their Secret. */
  within(server: string, namespace: string | undefined): Map<string, string[]> {
    const found = new Map<string, string[]>();
    for (const seen of this.#memory.entries.values()) {
      if (seen.server !== server || seen.namespace !== namespace || !this.#known.includes(seen.reader)) continue;
      seen.secrets ??= secretsOfEntry(...seen.entry);
      const secrets = found.get(seen.name) ?? [];
      for (const secret of seen.secrets) secrets.push(secret);
      found.set(seen.name, secrets);
    }
    return found;
  }

  #forget(key: string): void {
    if (this.#memory.entries.delete(key)) this.#memory.characters -= key.length;
  }
}
