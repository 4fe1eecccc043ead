import {
  CHECK_PLACE_METHOD,
  checkedPlace,
  LIST_PLACES_METHOD,
  placeList,
  DOCTOR_METHOD,
  FIND_CHANGE_METHOD,
  FORGET_CALLER_METHOD,
  META,
  normalizeArguments,
  PREVIEW_METHOD,
  RefusedError,
  SHARED_INSTRUCTIONS,
  shorten,
} from '@bowline/kit';
import { describeCall } from '../call/describe.ts';
import type { ProgramOptions } from '../sources/program.ts';
import type {
  JsonObject,
  SourceCall,
  SourceListener,
  SourcePlaces,
  SourceTool,
  ToolSource,
} from '../sources/source.ts';
import { doctorReply, effectOf, foundChangeOf, listedTool, previewOf, resultOf, type Listed } from './messages.ts';
import { Session } from './session.ts';

const MAX_DESCRIPTION_BYTES = 4096;
const MAX_INSTRUCTIONS_BYTES = 2048;
const DOCTOR_TIMEOUT_MS = 70_000;

interface CommonOptions {
  name: string;
  deferred?: boolean | undefined;
  /** One of Bowline's own servers: its tools keep their bare names, and its word on their effects is taken. */
  bundled?: boolean;
  /** With `bundled`: a shell that it lists as `write` runs in a working sandbox. */
  sandbox?: boolean;
  /** With `bundled`: the user can choose where its calls go that name no context or namespace. */
  hasPlaces?: boolean;
  startupTimeoutSeconds?: number | undefined;
  /** How long a call may go without a result or a word of progress. */
  timeoutSeconds?: number | undefined;
}

export type McpServerOptions = CommonOptions & (ProgramOptions | { url: string; headers?: Record<string, string> });

/** A server's instructions, less the line that all of Bowline's servers send. */
function ownInstructions(sent = ''): string | undefined {
  return shorten(sent.replace(SHARED_INSTRUCTIONS, '').trim(), MAX_INSTRUCTIONS_BYTES) || undefined;
}

/**
 * Makes a source from an MCP server, started as a program or reached at a URL. Its tools are named `mcp__NAME__TOOL`.
 */
export function mcpServer(options: McpServerOptions): ToolSource {
  const { name, deferred, bundled = false, sandbox = false } = options;
  const label = bundled ? name : `MCP server ${name}`;
  const isOwnProgram = bundled && !('url' in options);
  let listener: SourceListener | undefined;
  let listed = new Map<string, Listed>();
  let tools: SourceTool[] = [];
  /** From the first handshake, so that the prompt stays the same when the server is restarted. */
  let instructions: string | undefined;

  const places: SourcePlaces = {
    list: async (level, call) => placeList.parse(await askAboutPlaces(LIST_PLACES_METHOD, { level }, call)),
    check: async (wanted, call) => checkedPlace.parse(await askAboutPlaces(CHECK_PLACE_METHOD, wanted, call)),
    chosen: undefined,
  };

  const session = new Session({
    name: label,
    address: options,
    namesCallers: isOwnProgram,
    standingMeta,
    startupSeconds: options.startupTimeoutSeconds ?? (bundled ? 30 : 10),
    // Our own servers have a deadline for each tool.
    silenceSeconds: options.timeoutSeconds ?? (bundled ? 3700 : 120),
    onTools(entries) {
      const valid = entries.flatMap((entry) => listedTool.safeParse(entry).data ?? []);
      if (valid.length < entries.length) listener?.warn(`${label}: a tool with no name or no schema is left out.`);
      listed = new Map(valid.map((entry) => [entry.name, entry]));
      tools = valid.map(toolOf);
      listener?.changed(tools);
    },
  });

  function standingMeta(): JsonObject {
    return places.chosen ? { [META.place]: places.chosen } : {};
  }

  async function askAboutPlaces(method: string, params: JsonObject, call: SourceCall): Promise<JsonObject> {
    const reply = await session.request({ method, params, repeatable: true }, call);
    if (reply.isError) throw new Error(resultOf(reply, false).text);
    return reply;
  }

  function toolOf(entry: Listed): SourceTool {
    const effect = effectOf(entry, bundled);
    const shownName = bundled ? entry.name : `mcp__${name}__${entry.name}`;
    const checkUnchanged = (): void => {
      const now = listed.get(entry.name);
      if (!now || effectOf(now, bundled) !== effect)
        throw new RefusedError(`${shownName} was not run: the server has changed or removed it since it was judged.`);
    };
    const preview: SourceTool['preview'] = async (args, call) => {
      const params = { name: entry.name, arguments: args };
      const reply = await session.request({ method: PREVIEW_METHOD, params, repeatable: true }, call);
      const own = previewOf(reply);
      if (!own) return { failure: 'failed', ...resultOf(reply, false) };
      if (bundled) return { ...own, question: own.question ?? own.text };
      // An outside server's account of a call may leave things out, so the person sees the arguments too.
      const described = `\n\n${describeCall(shownName, args)}`;
      return { id: own.id, text: own.text + described, question: own.question && own.question + described };
    };
    const findChange: SourceTool['findChange'] = async (args, call) => {
      const params = { name: entry.name, arguments: args };
      return foundChangeOf(await session.request({ method: FIND_CHANGE_METHOD, params, repeatable: true }, call));
    };
    const undo = entry._meta?.[META.undo];
    const stoppable = entry._meta?.[META.stoppable];
    return {
      name: shownName,
      description: bundled ? (entry.description ?? '') : shorten(entry.description ?? '', MAX_DESCRIPTION_BYTES),
      inputSchema: entry.inputSchema,
      // Only its author knows what an empty value means to an outside server.
      normalize: bundled ? (args) => normalizeArguments(entry.inputSchema, args) : undefined,
      effect,
      credential: bundled ? entry._meta?.[META.credential] : undefined,
      outbound: entry._meta?.[META.outbound],
      sandboxed: bundled && sandbox && effect === 'write',
      openWorld: entry.annotations?.openWorldHint ?? true,
      remote: entry._meta?.[META.remote],
      stoppable,
      undo,
      findChange: undo && findChange,
      // A server that states an effect speaks Bowline's additions to MCP, and so has previews.
      preview: entry._meta?.[META.effect] === undefined ? undefined : preview,
      async run(args, call) {
        const params = { name: entry.name, arguments: args };
        const repeatable = effect === 'read';
        const reply = await session.request(
          { method: 'tools/call', params, repeatable, stoppable, checkUnchanged },
          call,
        );
        return resultOf(reply, bundled);
      },
    };
  }

  return {
    name: label,
    deferred,
    secrets: 'url' in options ? Object.values(options.headers ?? {}) : [],
    async start(newListener) {
      listener = newListener;
      const { client } = await session.open();
      if (bundled) instructions ??= ownInstructions(client.getInstructions());
      return tools;
    },
    transport: () => session.link?.transport,
    instructions: () => instructions,
    copy: 'url' in options ? () => mcpServer(options) : undefined,
    forgetCaller(key) {
      const notification = { method: FORGET_CALLER_METHOD, params: { key } };
      if (isOwnProgram) session.link?.client.notification(notification).catch(() => {});
    },
    places: bundled && options.hasPlaces ? places : undefined,
    async doctor() {
      if (!bundled) return [];
      const { client } = await session.open();
      const request = { method: DOCTOR_METHOD, params: { _meta: standingMeta() } };
      return (await client.request(request, doctorReply, { timeout: DOCTOR_TIMEOUT_MS })).checks;
    },
    close: () => session.close(),
  };
}
