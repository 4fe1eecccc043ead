import { readFileSync, statSync } from 'node:fs';
import { decodeText, isJsonObject } from '@bowline/kit';
import { readKubeconfigText } from '@bowline/kit/kubeconfig';

const MAX_BYTES = 16 * 1024 * 1024;
const MAX_CACHED = 64;
/** Certificates and keys are nearly all of a kubeconfig, and would be nearly all of the parser's time. */
const EMBEDDED_FILE = /(-data"?: "?)[A-Za-z\d+/=]{64,}/g;

/** What one file says of contexts. */
interface Contexts {
  /** Empty if it sets none. */
  current: string;
  /** By the context's name. */
  namespaces: Map<unknown, string>;
}

const cache = new Map<string, { stamp: string; contexts: Contexts }>();

function namespacesOf(entries: unknown): Contexts['namespaces'] {
  const namespaces: Contexts['namespaces'] = new Map();
  for (const { name, context } of Array.isArray(entries) ? entries.filter(isJsonObject) : []) {
    const namespace = isJsonObject(context) ? context.namespace : undefined;
    namespaces.set(name, typeof namespace === 'string' && namespace ? namespace : 'default');
  }
  return namespaces;
}

/** A file that is not there has none. Throws if it cannot be read. */
function contextsIn(file: string): Contexts {
  const stats = statSync(file, { throwIfNoEntry: false, bigint: true });
  if (!stats) return { current: '', namespaces: new Map() };
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error(`${file} is not a kubeconfig`);
  const stamp = `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
  const cached = cache.get(file);
  if (cached?.stamp === stamp) return cached.contexts;

  const text = decodeText(readFileSync(file), file).replace(EMBEDDED_FILE, '$1AA==');
  const kubeconfig = readKubeconfigText(text, file);
  const current = kubeconfig['current-context'] ?? '';
  if (typeof current !== 'string') throw new Error(`${file} is not a kubeconfig`);
  if (cache.size >= MAX_CACHED) cache.clear();
  const contexts = { current, namespaces: namespacesOf(kubeconfig.contexts) };
  cache.set(file, { stamp, contexts });
  return contexts;
}

/** The current context as kubectl merges these files: the first that sets one wins. Undefined if one is unreadable. */
export function currentContext(files: readonly string[]): string | undefined {
  try {
    return files.map(contextsIn).find(({ current }) => current !== '')?.current ?? '';
  } catch {
    return undefined;
  }
}

/** A context's namespace, from the first file that has the context. Undefined if none has, or one is unreadable. */
export function namespaceOfContext(files: readonly string[], context: string): string | undefined {
  try {
    return files.map((file) => contextsIn(file).namespaces.get(context)).find(Boolean);
  } catch {
    return undefined;
  }
}
