import { People, searchRecords, type RecordedEvent, type RecordEntry, type Records } from '@bowline/agent';
import { codeOf, groupBy, oneLine, requireMoment, shorten } from '@bowline/kit';
import { HttpError, sendJson } from '@bowline/kit/serve';
import { z } from 'zod';
import { Slots } from '../limits/slots.ts';
import type { ApiRequest, Route } from './router.ts';
import type { Conversation, ConversationSummary, RecordSearch } from './types.ts';
import { maySeeRecordOf } from './views.ts';

const MOST_HITS = 1000;
const MOST_CONVERSATIONS = 100;
const MOST_LINES = 3;
const LONGEST_LINE_BYTES = 200;
const MOST_ENTRIES = 2000;
const MOST_PAGE_CHARACTERS = 4 * 1024 * 1024;
const SEARCHES_AT_ONCE = 2;

const words = z.string().trim().max(500).optional();
const searchQuery = z.object({ text: words, person: words, tool: words, since: words, until: words });
const pageQuery = z.object({ offset: z.coerce.number().int().min(0).default(0) });

function lineOf(event: RecordedEvent): string {
  const text = event.type === 'message' ? event.text : `${event.tool} ${JSON.stringify(event.arguments ?? {})}`;
  return shorten(oneLine(text), LONGEST_LINE_BYTES);
}

/** A caller's own record has the diffs that only approvers were shown. */
function asSeenBy(entry: RecordEntry, { person }: ApiRequest): RecordEntry {
  return entry.type === 'decision' && person.role !== 'approver' ? { ...entry, preview: undefined } : entry;
}

async function summaryOf(
  records: Records,
  id: string,
  hits: [RecordedEvent, ...RecordedEvent[]],
): Promise<ConversationSummary> {
  const [{ time, caller }] = hits;
  const lines = [...new Set(hits.toReversed().map(lineOf))].slice(0, MOST_LINES);
  const calls = hits.filter(({ type }) => type === 'call').length;
  for await (const first of records.entries(id)) {
    if (first.type === 'start') return { id, started_at: first.time, origin: first.origin, caller, calls, lines };
    break;
  }
  return { id, started_at: time, origin: 'unknown', caller, calls, lines };
}

export function recordRoutes(records: Records): Route[] {
  const searches = new Slots(SEARCHES_AT_ONCE);

  async function search(request: ApiRequest): Promise<void> {
    const { since, until, ...filter } = request.query(searchQuery);
    request.countWork();
    const gone = new AbortController();
    request.response.once('close', () => gone.abort());
    const period = {
      since: requireMoment('since', since, Date.now()),
      until: requireMoment('until', until, Date.now()),
    };
    const maySee = (caller: string): boolean => maySeeRecordOf(caller, request);
    const withoutPreviews = request.person.role !== 'approver';
    const found = await searches.run(() =>
      searchRecords(records, { ...filter, ...period, maySee, withoutPreviews, limit: MOST_HITS, signal: gone.signal }),
    );

    const groups = [...groupBy(found.hits, (hit) => hit.conversations.at(-1) ?? '')];
    const conversations = await Promise.all(
      groups.slice(0, MOST_CONVERSATIONS).map(([id, hits]) => summaryOf(records, id, hits)),
    );
    sendJson(request.response, 200, {
      conversations,
      has_more: found.hasMore || groups.length > MOST_CONVERSATIONS,
    } satisfies RecordSearch);
  }

  /** Undefined unless the viewer may see all of it. A conversation can be resumed by another person. */
  async function readPage(
    request: ApiRequest,
    offset: number,
  ): Promise<Pick<Conversation, 'entries' | 'next_offset'> | undefined> {
    const people = new People();
    const entries: RecordEntry[] = [];
    let characters = 0;
    let count = 0;
    for await (const entry of records.entries(request.id)) {
      people.follow(entry);
      if (!maySeeRecordOf(people.caller(entry.type === 'call' ? entry : undefined), request)) return undefined;
      count++;
      if (count <= offset || entries.length >= MOST_ENTRIES || characters >= MOST_PAGE_CHARACTERS) continue;
      entries.push(asSeenBy(entry, request));
      characters += JSON.stringify(entry).length;
    }
    const end = offset + entries.length;
    return { entries, next_offset: end < count ? end : undefined };
  }

  async function show(request: ApiRequest): Promise<void> {
    const { id, response } = request;
    const { offset } = request.query(pageQuery);
    request.countWork();
    const page = await readPage(request, offset).catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ENAMETOOLONG') throw error;
    });
    if (!page) throw new HttpError(404, 'There is no such conversation.');
    sendJson(response, 200, { id, ...page, verification: await records.verify(id) } satisfies Conversation);
  }

  return [
    { method: 'GET', path: '/api/record', handle: search },
    { method: 'GET', path: '/api/record/ID', handle: show },
  ];
}
