// One answer for several kinds. Each is read and masked as it would be alone, and they share the room.
import { byteLength, fairShares, listSome, mapInParallel, UsageError, type ToolResult } from '@bowline/kit';
import { formatPlace, requireNamespaceExists } from '../../cluster/places.ts';
import { UnreadKinds } from '../unread-kinds.ts';
import type { ViewRequest } from './request.ts';
import { readTable } from './table.ts';

/** A view other than a table needs this much room to show anything. */
const SMALLEST_SHARE_BYTES = 700;
const GAP = '\n\n';

export interface KindRequest {
  request: ViewRequest;
  view: string;
  show: (request: ViewRequest) => Promise<string | ToolResult>;
}

/** A kind's part of the answer. */
interface Part {
  /** The room that it would take if it had the answer to itself. */
  bytes: number;
  format(maxBytes: number): Promise<string>;
}

/** Undefined if the kind has nothing to show. */
async function readPart({ request, view, show }: KindRequest): Promise<Part | undefined> {
  const { resource, name, maxBytes } = request;
  const isTable = view === 'table' || view === 'wide';
  // The table also says whether another view has an object to show. Events are selected in a way of their own.
  const table = view === 'events' ? undefined : await readTable(request);
  if (table?.matching === 0) return undefined;
  // The chosen fields of one object do not say whose they are.
  const heading = view === 'yaml' && name !== undefined ? `# ${resource.kind} ${name}\n` : '';
  const textIn = async (room: number): Promise<string> => {
    if (table && isTable) return table.format(room, view === 'wide', `pass kind "${resource.plural}" with cursor`);
    if (room < SMALLEST_SHARE_BYTES) return `[No room for the ${resource.plural}: ask for that kind alone.]`;
    const shown = await show({ ...request, maxBytes: room - byteLength(heading) });
    return heading + (typeof shown === 'string' ? shown : shown.text);
  };
  const whole = await textIn(maxBytes);
  const bytes = byteLength(whole);
  return { bytes, format: async (room) => (bytes <= room ? whole : textIn(room)) };
}

/** A request that has the call's namespace, if any of them does. */
const firstWithPlace = (requests: readonly ViewRequest[]): ViewRequest | undefined =>
  requests.find(({ resource }) => resource.namespaced) ?? requests[0];

function noneFound(requests: readonly ViewRequest[]): string[] {
  const first = firstWithPlace(requests);
  if (!first) return [];
  const { cluster, name, filter, selectors } = first;
  const kinds = requests.map(({ resource }) => resource.plural);
  const named = name === undefined ? '' : ` named "${name}"`;
  const isNarrowed = filter ?? selectors.labelSelector ?? selectors.fieldSelector;
  return [`None${named}${isNarrowed ? ' matching' : ''} ${formatPlace(cluster, first)}: ${listSome(kinds, 30)}.`];
}

/** Shows each kind that has something to show. A kind that cannot be read is named, and the others still show. */
export async function severalKindsView(kinds: readonly KindRequest[]): Promise<string> {
  const first = firstWithPlace(kinds.map(({ request }) => request));
  if (!first) throw new UsageError('This cluster puts no kind in "all". Name the kinds.');
  const { cluster, namespace, name, redactor, maxBytes } = first;

  const unread = new UnreadKinds(cluster.signal);
  const reads = await mapInParallel(kinds, (kind) =>
    unread.attempt(kind.request.resource.plural, async () => ({ request: kind.request, part: await readPart(kind) })),
  );
  unread.requireAnyRead();
  const parts = reads.flatMap((read) => read?.part ?? []);
  const empty = reads.flatMap((read) => (read && !read.part ? [read.request] : []));
  const notes = [...noneFound(empty), ...unread.lines((text) => redactor.redact(text))].join('\n');
  if (empty.length > 0) await requireNamespaceExists(cluster, namespace);
  if (parts.length === 0 && name !== undefined) throw new Error(notes);

  const sizes = parts.map(({ bytes }) => bytes);
  const shares = fairShares(sizes, maxBytes - byteLength(notes) - GAP.length * parts.length);
  const texts = await Promise.all(parts.map((part, index) => part.format(shares[index] ?? 0)));
  return [...texts, notes].filter(Boolean).join(GAP);
}
