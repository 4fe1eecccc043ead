import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, META, STOP_METHOD, untilAborted, withDeadline } from '@bowline/kit';
import type { JsonObject, SourceCall } from '../sources/source.ts';
import type { Address, LinkListener } from './connect.ts';
import type { Link } from './link.ts';
import { RunningCalls } from './running-calls.ts';
import { anyReply, stopReply, toolPage } from './messages.ts';

const MOST_PAGES = 200;
/** A call ends after this long, however much progress it reports. */
const LONGEST_CALL_MS = 2 * 3600_000;
const STOP_REPLY_MS = 2000;
/** A little more than the five seconds that a server gives a call to wind up. */
const WIND_UP_MS = 6000;

export interface SessionOptions {
  name: string;
  address: Address;
  /** The server is told whose each call is. Only one of Bowline's own, started by this process, heeds that. */
  namesCallers: boolean;
  /** What goes into the `_meta` of every request. */
  standingMeta(): JsonObject;
  startupSeconds: number;
  /** How long a call may go without a sign of life. */
  silenceSeconds: number;
  onTools(tools: unknown[]): void;
}

export interface Request {
  method: string;
  params: JsonObject;
  /** It changes nothing, so it may be sent again. */
  repeatable: boolean;
  /** On cancellation, the server is asked to stop the call and still answer it. */
  stoppable?: boolean | undefined;
  /** Throws if the tool is no longer as it was judged. It is called after connecting, which may bring a new list. */
  checkUnchanged?(): void;
}

/** Whether the server refused the request unread: JSON-RPC's Invalid Request, or HTTP's Content Too Large. */
const isTurnedDown = (error: unknown): boolean =>
  error instanceof Error && 'code' in error && (error.code === -32_600 || error.code === 413);

async function listTools({ client }: Link, signal?: AbortSignal): Promise<unknown[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const tools: unknown[] = [];
  let cursor: string | null | undefined;
  for (let page = 0; page < MOST_PAGES; page++) {
    const request = client.request({ method: 'tools/list', params: cursor ? { cursor } : {} }, toolPage);
    const reply = await (signal ? untilAborted(request, signal) : request);
    tools.push(...reply.tools);
    cursor = reply.nextCursor;
    if (!cursor) return tools;
  }
  throw new Error(`Its list of tools goes on for more than ${MOST_PAGES} pages.`);
}

/** Asks the server to stop a call. Resolves when its answer is no longer worth waiting for. */
async function askToStop({ client }: Link, id: string): Promise<void> {
  const request = client.request({ method: STOP_METHOD, params: { id } }, stopReply, { timeout: STOP_REPLY_MS });
  const reply = await request.catch(() => undefined);
  if (reply?.isStopping) await sleep(WIND_UP_MS, undefined, { ref: false });
}

/** The connection to one server. If it drops, the next request opens it again. */
export class Session {
  /** The latest connection, which may have dropped. */
  link: Link | undefined;
  readonly #options: SessionOptions;
  readonly #closing = new AbortController();
  readonly #running = new RunningCalls();
  #opening: Promise<Link> | undefined;
  #listing = Promise.resolve();

  constructor(options: SessionOptions) {
    this.#options = options;
  }

  /** Gives the open connection. If there is none, it connects and lists the tools. */
  open(): Promise<Link> {
    if (this.link?.client.transport) return Promise.resolve(this.link);
    this.#opening ??= withDeadline(this.#options.startupSeconds, this.#closing.signal, (signal) =>
      this.#connect(signal),
    ).finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  async #connect(signal: AbortSignal): Promise<Link> {
    const { name, address } = this.#options;
    const listener: LinkListener = {
      elicit: async (form, callId) => this.#running.ownerOf(form, callId)?.elicit({ ...form, source: name }),
      toolsChanged: () => {
        this.#listing = this.#listing
          .then(async () => this.#options.onTools(await listTools(await this.open())))
          .catch(() => {});
      },
    };
    await this.link?.close();
    const { connect } = await import('./connect.ts');
    const link = await connect(address, listener, signal);
    try {
      this.#options.onTools(await listTools(link, signal));
    } catch (error) {
      await link.close();
      throw error;
    }
    this.link = link;
    return link;
  }

  /** Sends a request, and gives the reply. After a lost connection it tries once more, if that cannot do harm. */
  async request(request: Request, call: SourceCall, mayRepeat = true): Promise<JsonObject> {
    const { name } = this.#options;
    const link = await untilAborted(this.open(), call.signal).catch((error: unknown) => {
      throw new Error(`Nothing was run, because ${name} cannot be reached: ${messageOf(error)}`);
    });
    request.checkUnchanged?.();
    try {
      return await this.#send(link, request, call);
    } catch (error) {
      if (isTurnedDown(error))
        throw new Error(`Nothing was run, because ${name} refused the call: ${messageOf(error)}`);
      const wasNotRead = link.forgotSession(error);
      const fetchFailed = error instanceof TypeError;
      if (wasNotRead || fetchFailed) await link.close();
      const dropped = !link.client.transport;
      const isSafeToRepeat = wasNotRead || (dropped && request.repeatable);
      if (mayRepeat && isSafeToRepeat && !call.signal.aborted) return this.request(request, call, false);

      const cause = dropped ? `The connection was lost: ${link.ending() ?? messageOf(error)}.` : messageOf(error);
      const doubt = request.repeatable ? '' : ' The call may have made its change, and was not repeated: check first.';
      throw new Error(`${name} did not answer the call. ${cause}${doubt}`);
    }
  }

  async #send(link: Link, { method, params, repeatable, stoppable }: Request, call: SourceCall): Promise<JsonObject> {
    const { silenceSeconds, namesCallers } = this.#options;
    // The SDK never removes its listener from a signal, so it must not get the caller's long-lived one.
    const stop = new AbortController();
    const callId = randomUUID();
    const meta: JsonObject = { ...this.#options.standingMeta(), ...call.meta, [META.callId]: callId };
    if (namesCallers && call.caller) meta[META.caller] = call.caller;
    let isAnswered = false;
    const giveUp = (): void => {
      if (!isAnswered) stop.abort(new Error('It was cancelled.'));
    };
    const cancel = stoppable ? (): void => void askToStop(link, callId).then(giveUp) : giveUp;
    let openQuestions = 0;
    const silence = setTimeout(() => {
      // A server that waits for a person's answer is not hanging.
      if (openQuestions === 0) stop.abort(new Error(`No answer within ${silenceSeconds} seconds.`));
    }, silenceSeconds * 1000);
    const elicit: SourceCall['elicit'] = async (form) => {
      openQuestions++;
      try {
        return await call.elicit(form);
      } finally {
        openQuestions--;
        silence.refresh();
      }
    };
    call.signal.addEventListener('abort', cancel);
    this.#running.add(callId, { elicit, callerKey: call.caller?.key, mayChange: !repeatable });
    try {
      return await link.client.request({ method, params: { ...params, _meta: meta } }, anyReply, {
        signal: stop.signal,
        timeout: LONGEST_CALL_MS,
        onprogress({ message, progress, total }) {
          silence.refresh();
          call.progress(message ?? (total ? `${progress} of ${total}` : String(progress)));
        },
      });
    } catch (error) {
      throw stop.signal.aborted ? stop.signal.reason : error;
    } finally {
      isAnswered = true;
      clearTimeout(silence);
      call.signal.removeEventListener('abort', cancel);
      this.#running.remove(callId);
    }
  }

  /** Gives up connecting, and closes the connection. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#opening?.catch(() => {});
    await this.link?.close();
  }
}
