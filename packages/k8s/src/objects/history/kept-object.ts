// What the watch holds of an object until its next change: one masked text, and nothing that could give a secret away.
import { createHmac, randomBytes } from 'node:crypto';
import { REDACTED, type Redactor } from '@bowline/kit';
import { z } from 'zod';
import { contentOf } from '../content.ts';
import { diffFields } from '../field-changes.ts';
import { fieldOf, formatJson, isFields, mapFields, parseJsonDocument } from '../json.ts';
import { isA, SECRETS } from '../kinds.ts';
import { showable } from '../masking/show.ts';
import { withoutBookkeeping, type KubeObject } from '../object.ts';

/** A longer value of a ConfigMap, such as a dashboard, is kept as a masked one is. */
const LONGEST_VALUE = 128 * 1024;

/** It never leaves this process, and neither does a digest. */
const DIGEST_KEY = randomBytes(32);

/** The part that may be stored. */
export const storedObject = z.object({
  uid: z.string(),
  /** The time of the latest write in its `managedFields`. */
  lastWrite: z.string(),
  /** Its masked content, as JSON. A text takes a fraction of the memory of the parsed object. */
  text: z.string(),
});

export interface KeptObject extends z.output<typeof storedObject> {
  /** Of its whole content before masking. Absent once it has been stored and read again. */
  digest?: string;
  /** The digest of each masked value, by its path as JSON. Absent if it has none. */
  hidden?: Map<string, string> | undefined;
}

const digestOf = (value: unknown): string =>
  createHmac('sha256', DIGEST_KEY).update(formatJson(value)).digest('base64');

function lastWriteOf({ metadata }: KubeObject): string {
  const writes = (metadata.managedFields ?? []).filter(({ subresource }) => subresource !== 'status');
  const times = writes.map(({ time = '' }) => time);
  return times.sort().at(-1) ?? '';
}

/** Not even the sizes stay. An annotation may hold an earlier value, as that of `kubectl --record` does. */
function withKeysOnly(secret: KubeObject): KubeObject {
  const keysOf = (map: unknown) => (isFields(map) ? mapFields(map, () => REDACTED) : undefined);
  const metadata = { ...secret.metadata, annotations: keysOf(secret.metadata.annotations) };
  return { ...secret, metadata, data: keysOf(fieldOf(secret, 'data')) } as KubeObject;
}

function withoutLongValues(object: KubeObject): KubeObject {
  const data = fieldOf(object, 'data');
  if (!isFields(data)) return object;
  const isLong = (value: unknown): boolean => typeof value === 'string' && value.length > LONGEST_VALUE;
  const short = mapFields(data, (value) => (isLong(value) ? `${REDACTED} too large to keep` : value));
  return { ...object, data: short } as KubeObject;
}

function mask(content: KubeObject, redactor: Redactor): KubeObject {
  const shown = showable(withoutLongValues(content), redactor);
  return isA(SECRETS, content) ? withKeysOnly(shown) : shown;
}

/** Gives `earlier` itself if only the status or the bookkeeping differs from it. */
export function keep(object: KubeObject, earlier: KeptObject | undefined, redactor: Redactor): KeptObject {
  const { uid = '' } = object.metadata;
  const content = withoutBookkeeping(contentOf(object));
  const digest = digestOf(content);
  if (earlier?.uid === uid && earlier.digest === digest) return earlier;

  const masked = mask(content, redactor);
  const digests = diffFields(masked, content).map(({ path, after }) => [formatJson(path), digestOf(after)] as const);
  // The text is built from many small pieces, and only a copy lets go of them.
  const text = Buffer.from(formatJson(masked)).toString();
  return {
    uid,
    lastWrite: lastWriteOf(object),
    text,
    digest,
    hidden: digests.length > 0 ? new Map(digests) : undefined,
  };
}

export const contentOfKept = ({ text }: KeptObject): KubeObject => parseJsonDocument(text) as KubeObject;
