// Server-sent events. An event has only an ID, and goes only to those who may see what it names.
import { callerKey } from '@bowline/kit';
import { HttpError } from '@bowline/kit/serve';
import type { Services } from '../respond/services.ts';
import type { ApiRequest, Route } from './router.ts';
import type { LiveEvent } from './types.ts';
import { maySeeWorkOf } from './views.ts';

/** Changes that come within this time are told together, so that a storm does not have each page fetch for each alert. */
const GATHER_MS = 200;
/** A reader that is this far behind is dropped. It fetches everything again when it reconnects. */
const MOST_UNREAD_BYTES = 256 * 1024;
/** A stream ends after this long, so that one whose token has expired does not go on. */
const LONGEST_STREAM_MS = 3600_000;

function send({ response }: ApiRequest, event: LiveEvent): void {
  if (response.writableLength > MOST_UNREAD_BYTES) response.destroy();
  else if (!response.writableEnded) response.write(`data: ${JSON.stringify(event)}\n\n`);
}

export class LiveEvents {
  readonly #services: Services;
  readonly #streams = new Set<ApiRequest>();
  readonly #untold = new Map<string, LiveEvent & { id: string }>();
  #hasEnded = false;

  constructor(services: Services) {
    this.#services = services;
    services.incidents.subscribe(({ id }) => this.tell({ type: 'incident', id }));
    services.team.subscribe(({ id }) => this.tell({ type: 'question', id }));
  }

  readonly route: Route = { method: 'GET', path: '/api/events', handle: (request) => this.#open(request) };

  tell(event: LiveEvent & { id: string }): void {
    if (this.#streams.size === 0) return;
    if (this.#untold.size === 0) setTimeout(() => this.#sendUntold(), GATHER_MS).unref();
    this.#untold.set(event.id, event);
  }

  /** Ends every stream, and takes no more. */
  end(): void {
    this.#hasEnded = true;
    for (const { response } of this.#streams) response.end();
  }

  #open(request: ApiRequest): void {
    const { streams, streamsOfPerson, heartbeatMs } = this.#services.limits;
    const { response, person } = request;
    const own = [...this.#streams].filter((other) => callerKey(other.person) === callerKey(person));
    if (this.#hasEnded) throw new HttpError(503, 'Bowline is stopping.');
    if (this.#streams.size >= streams || own.length >= streamsOfPerson)
      throw new HttpError(429, `The limit is ${streams} live pages, and ${streamsOfPerson} for one person.`);
    // The client may have gone while it was identified, and then no `close` is to come.
    if (request.request.socket.destroyed) return;

    // nginx holds a response back unless it is told not to.
    response.writeHead(200, { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' });
    this.#streams.add(request);
    send(request, { type: 'hello', heartbeat_seconds: heartbeatMs / 1000 });
    const heartbeat = setInterval(() => send(request, { type: 'heartbeat' }), heartbeatMs);
    const expiry = setTimeout(() => response.end(), LONGEST_STREAM_MS);
    response.once('close', () => {
      clearInterval(heartbeat);
      clearTimeout(expiry);
      this.#streams.delete(request);
    });
  }

  #maySee(request: ApiRequest, { type, id }: LiveEvent & { id: string }): boolean {
    const { team, incidents } = this.#services;
    if (type === 'question') return team.question(id, request.person) !== undefined;
    const incident = incidents.get(id);
    return incident !== undefined && maySeeWorkOf(incident.owner, request);
  }

  #sendUntold(): void {
    const events = [...this.#untold.values()];
    this.#untold.clear();
    for (const request of this.#streams) {
      for (const event of events.filter((one) => this.#maySee(request, one))) send(request, event);
    }
  }
}
