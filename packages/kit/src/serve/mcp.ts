import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ElicitResultSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type CallToolResult,
  type RequestId,
  type ServerNotification,
  type ServerRequest,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { failureKind, messageOf } from '../errors.ts';
import { isJsonObject, type JsonObject } from '../json.ts';
import { visible } from '../text/visible.ts';
import type { Caller } from '../callers.ts';
import { untilAborted } from '../tools/deadline.ts';
import { SHARED_INSTRUCTIONS } from '../tools/instructions.ts';
import { CHECK_PLACE_METHOD, LIST_PLACES_METHOD, placeLevel, wantedPlace } from '../tools/places.ts';
import {
  DOCTOR_METHOD,
  FIND_CHANGE_METHOD,
  FORGET_CALLER_METHOD,
  META,
  PREVIEW_METHOD,
  type Preview,
  STOP_METHOD,
  type ToolResult,
} from '../tools/protocol.ts';
import { HAS_NO_PLACES, type HostRequest, type Service, type ToolHost } from './tool-host.ts';

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

const QUESTION_TIMEOUT_MS = 30 * 60_000;
const INSTRUCTIONS_WAIT_MS = 15_000;
const CallParams = z.object({
  name: z.string(),
  arguments: z.custom<JsonObject>(isJsonObject, 'must be an object').optional(),
});
const DoctorRequest = z.object({ method: z.literal(DOCTOR_METHOD) });
const StopRequest = z.object({ method: z.literal(STOP_METHOD), params: z.object({ id: z.string() }) });
const ListPlacesRequest = z.object({ method: z.literal(LIST_PLACES_METHOD), params: z.object({ level: placeLevel }) });
const CheckPlaceRequest = z.object({ method: z.literal(CHECK_PLACE_METHOD), params: wantedPlace });
const ForgetCaller = z.object({ method: z.literal(FORGET_CALLER_METHOD), params: z.object({ key: z.string() }) });
// Their params are checked by `parseCall`, since the SDK reports a request that fails its schema as an internal error.
const CallRequest = z.object({ method: z.literal('tools/call'), params: z.unknown().optional() });
const PreviewRequest = z.object({ method: z.literal(PREVIEW_METHOD), params: z.unknown().optional() });
const FindChangeRequest = z.object({ method: z.literal(FIND_CHANGE_METHOD), params: z.unknown().optional() });

function parseCall({ method, params }: { method: string; params?: unknown }): z.output<typeof CallParams> {
  const { data, error } = CallParams.safeParse(params);
  if (error) throw new McpError(ErrorCode.InvalidParams, `Invalid ${method} request: ${z.prettifyError(error)}`);
  return data;
}

/** The one answer that we elicit is checked by hand, which spares each connection a JSON Schema compiler. */
const noValidator = {
  getValidator(): never {
    throw new Error('Elicited content is not validated by schema here.');
  },
};

async function elicitApproval(
  message: string,
  { id: previewId, action }: Pick<Preview, 'id' | 'action'>,
  extra: Extra,
): Promise<boolean> {
  const title = action ? `${visible(action)}?` : 'Approve';
  const approve = { type: 'boolean', title, default: false } as const;
  const requestedSchema = { type: 'object' as const, properties: { approve }, required: ['approve'] };
  // MCP does not say which call a question belongs to, so a client that gave its call an ID gets that back.
  const callId = extra._meta?.[META.callId];
  const ids = callId === undefined ? {} : { _meta: { [META.callId]: callId, [META.previewId]: previewId } };
  const answer = await extra.sendRequest(
    { method: 'elicitation/create', params: { message: visible(message), requestedSchema, ...ids } },
    ElicitResultSchema,
    { signal: extra.signal, timeout: QUESTION_TIMEOUT_MS },
  );
  return answer.action === 'accept' && answer.content?.approve === true;
}

function hostRequest(server: Server, extra: Extra): HostRequest {
  const progressToken = extra._meta?.progressToken;
  const canAsk = Boolean(server.getClientCapabilities()?.elicitation?.form);
  let progress = 0;
  return {
    signal: extra.signal,
    meta: extra._meta ?? {},
    ask: canAsk ? (message, about) => elicitApproval(message, about, extra) : undefined,
    progress(message) {
      if (progressToken === undefined) return;
      progress++;
      const params = { progressToken, progress, message };
      extra.sendNotification({ method: 'notifications/progress', params }).catch(() => {});
    },
  };
}

function toMcp({ text, failure, change, undoes, question, data }: ToolResult): CallToolResult {
  const meta: JsonObject = {};
  if (failure) meta[META.failure] = failure;
  if (change) meta[META.change] = change;
  if (undoes) meta[META.undoes] = undoes;
  if (question) meta[META.question] = question;
  if (data) meta[META.data] = data;

  const result: CallToolResult = { content: [{ type: 'text', text }] };
  if (failure) result.isError = true;
  if (Object.keys(meta).length > 0) result._meta = meta;
  return result;
}

const asFailure = (error: unknown): ToolResult => ({ text: messageOf(error), failure: failureKind(error) });

/** The host's own instructions, unless they fail or take too long, and then the line that every server sends. */
async function instructionsOf(host: ToolHost): Promise<string> {
  const asked = host.instructions?.() ?? Promise.resolve('');
  const own = await untilAborted(asked, AbortSignal.timeout(INSTRUCTIONS_WAIT_MS)).catch(() => '');
  return `${own}\n${SHARED_INSTRUCTIONS}`.trim();
}

export interface ConnectionOptions {
  readsOnly: boolean;
  caller?: Caller | undefined;
  /** The connection is for one later request of a stateless client, and so needs no instructions. */
  isPastHandshake?: boolean;
  /** Told of each call as it starts. */
  onCall?(tool: string, args: object, result: Promise<ToolResult>, caller?: Caller): void;
}

export interface Connection {
  /** Settles once the client has gone, its calls have wound up, and what it set up has ended. */
  closed: Promise<void>;
  close(): Promise<void>;
}

/** Serves one client over a transport. */
export async function connectClient(
  service: Service,
  transport: Transport & { closeSSEStream?(request: RequestId): void },
  options: ConnectionOptions,
): Promise<Connection> {
  // Until the client is connected, there is nobody to tell.
  let toolsChanged = (): void => {};
  const { readsOnly, caller } = options;
  const host = service.connect({ readsOnly, caller, toolsChanged: () => toolsChanged() });
  const server = new Server(
    { name: service.name, version: service.version },
    {
      capabilities: { tools: { listChanged: true } },
      instructions: options.isPastHandshake ? undefined : await instructionsOf(host),
      jsonSchemaValidator: noValidator,
    },
  );
  toolsChanged = () => {
    server.sendToolListChanged().catch(() => {});
  };
  const running = new Set<Promise<ToolResult>>();
  /** The running calls that have an ID, by that ID. */
  const stoppable = new Map<unknown, AbortController>();
  // A cancelled request gets no response, and nothing else would end its HTTP stream.
  const hangUpIfCancelled = ({ signal, requestId }: Extra): void => {
    if (signal.aborted) transport.closeSSEStream?.(requestId);
  };

  server.setRequestHandler(ListToolsRequestSchema, async ({ params }) => {
    if (params?.cursor) throw new McpError(ErrorCode.InvalidParams, 'This server’s list has one page, and no cursor.');
    return { tools: await host.list() };
  });
  server.setRequestHandler(DoctorRequest, async (_, extra) => ({
    checks: await host.doctor(extra.signal, extra._meta),
  }));
  server.setRequestHandler(PreviewRequest, async (request, extra) => {
    const call = parseCall(request);
    const preview = await host.preview(call.name, call.arguments, hostRequest(server, extra)).catch(asFailure);
    hangUpIfCancelled(extra);
    return 'failure' in preview ? toMcp(preview) : { ...preview };
  });
  server.setRequestHandler(FindChangeRequest, async (request, extra) => {
    const call = parseCall(request);
    try {
      return { change: await host.findChange?.(call.name, call.arguments, hostRequest(server, extra)) };
    } catch (error) {
      return toMcp(asFailure(error));
    } finally {
      hangUpIfCancelled(extra);
    }
  });
  const answerAboutPlaces = async (answer: Promise<JsonObject> | undefined, extra: Extra): Promise<JsonObject> => {
    const reply = await answer?.catch((error: unknown) => toMcp(asFailure(error)));
    hangUpIfCancelled(extra);
    return reply ?? toMcp({ text: HAS_NO_PLACES, failure: 'failed' });
  };
  server.setRequestHandler(ListPlacesRequest, ({ params }, extra) =>
    answerAboutPlaces(host.listPlaces?.(params.level, hostRequest(server, extra)), extra),
  );
  server.setRequestHandler(CheckPlaceRequest, ({ params }, extra) =>
    answerAboutPlaces(host.checkPlace?.(params, hostRequest(server, extra)), extra),
  );
  server.setNotificationHandler(ForgetCaller, ({ params }) => host.forgetCaller?.(params.key));
  server.setRequestHandler(StopRequest, ({ params: { id } }) => {
    const stop = stoppable.get(id);
    stop?.abort(new Error('The call was cancelled.'));
    return { isStopping: stop !== undefined };
  });
  server.setRequestHandler(CallRequest, async (request, extra) => {
    const call = parseCall(request);
    const callId = extra._meta?.[META.callId];
    let { signal } = extra;
    if (typeof callId === 'string') {
      const stop = new AbortController();
      stoppable.set(callId, stop);
      signal = AbortSignal.any([signal, stop.signal]);
    }
    const result = host.call(call.name, call.arguments, hostRequest(server, { ...extra, signal })).catch(asFailure);
    options.onCall?.(call.name, call.arguments ?? {}, result, caller);
    running.add(result);
    const outcome = await result;
    running.delete(result);
    stoppable.delete(callId);
    hangUpIfCancelled(extra);
    return toMcp(outcome);
  });

  const disconnected = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  const closed = disconnected
    .then(() => Promise.all(running))
    .then(() => host.close())
    .catch(() => {});
  await server.connect(transport);
  return { closed, close: () => server.close().then(() => closed) };
}
