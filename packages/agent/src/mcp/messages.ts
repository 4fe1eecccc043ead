// What an MCP server says about its tools and their results, read leniently: one odd tool must not cost the others.
import { changeId, EFFECTS, EXIT_STATUS, foundChange, META, parseResultData, undoUse } from '@bowline/kit';
import type { Effect, FailureKind, FoundChange, Preview, ToolResult } from '@bowline/kit';
import { z } from 'zod';
import type { JsonObject } from '../sources/source.ts';

const MAX_UNDO_USE_LENGTH = 1000;

/** A field that counts as absent if it is malformed. */
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

/** One tool of a server's list. */
export const listedTool = z.object({
  name: z.string().min(1),
  description: lenient(z.string()),
  inputSchema: z.record(z.string(), z.unknown()).default({}),
  annotations: lenient(z.object({ readOnlyHint: lenient(z.boolean()), openWorldHint: lenient(z.boolean()) })),
  _meta: lenient(
    z.object({
      [META.effect]: z.enum(EFFECTS).optional().catch('always-ask'),
      [META.credential]: lenient(z.object({ argument: z.string(), target: z.string() })),
      [META.outbound]: lenient(z.array(z.string())),
      [META.remote]: lenient(z.literal(true)),
      [META.stoppable]: lenient(z.literal(true)),
      [META.undo]: lenient(undoUse.refine((undo) => JSON.stringify(undo).length <= MAX_UNDO_USE_LENGTH)),
    }),
  ),
});

export type Listed = z.output<typeof listedTool>;

/** One page of that list. Its tools are parsed one by one later. */
export const toolPage = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

/** For a request whose reply is parsed later, by one of the functions below. */
export const anyReply = z.custom<JsonObject>();

/** The reply to `bowline/stop`. */
export const stopReply = z.object({ isStopping: z.boolean() });

/** The reply to `bowline/doctor`. */
export const doctorReply = z.object({
  checks: z.array(z.object({ status: z.enum(['ok', 'warn', 'fail']), text: z.string() })),
});

/** A listed tool's effect. `bundled` says whether the server is one of Bowline's own, whose word is taken. */
export function effectOf({ annotations, _meta }: Listed, bundled: boolean): Effect {
  const hinted = annotations?.readOnlyHint === true ? 'read' : 'write';
  const stated = _meta?.[META.effect];
  // Bowline's servers always state an effect. One that does not is something else, so its changes always ask.
  if (bundled) return stated ?? (hinted === 'read' ? 'read' : 'always-ask');
  // `bowline undo` picks this tool on the server's word alone, so the person must see whose it is.
  if (_meta?.[META.undo]) return 'always-ask';
  // An outside server can only make an effect stricter.
  return stated && EFFECTS.indexOf(stated) > EFFECTS.indexOf(hinted) ? stated : hinted;
}

const part = z.object({
  type: z.string(),
  text: lenient(z.string()),
  uri: lenient(z.string()),
  mimeType: lenient(z.string()),
  resource: lenient(z.object({ uri: lenient(z.string()), text: lenient(z.string()) })),
});

const callReply = z.object({
  content: z.array(part).default([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
  _meta: lenient(
    z.object({
      [META.failure]: lenient(z.enum(Object.keys(EXIT_STATUS) as FailureKind[])),
      [META.change]: lenient(changeId),
      [META.undoes]: lenient(changeId),
      [META.data]: z.unknown().optional(),
    }),
  ),
});

function textOf({ type, text, uri, mimeType, resource }: z.output<typeof part>): string {
  if (type === 'resource_link') return `[link: ${uri}]`;
  return text ?? resource?.text ?? `[${type} left out, since results are text: ${mimeType ?? resource?.uri}]`;
}

/** Reads the reply to a call. An outside server's data is dropped, since programs act on data. */
export function resultOf(reply: unknown, bundled: boolean): ToolResult {
  const parsed = callReply.safeParse(reply);
  if (!parsed.success) return { text: 'The server’s reply is not a tool result.', failure: 'failed' };
  const { content, structuredContent, isError, _meta } = parsed.data;
  const text = content.map(textOf).join('\n') || (JSON.stringify(structuredContent) ?? '');
  const result: ToolResult = { text, change: _meta?.[META.change] };
  if (_meta?.[META.undoes]) result.undoes = _meta[META.undoes];
  if (isError) result.failure = _meta?.[META.failure] ?? 'failed';
  if (bundled && _meta?.[META.data] !== undefined) result.data = parseResultData(_meta[META.data]);
  return result;
}

const previewReply = z.object({
  text: z.string(),
  question: lenient(z.string()),
  action: lenient(z.string()),
  id: lenient(z.string()),
  startsWithTarget: lenient(z.boolean()),
  targets: lenient(z.array(z.string())),
  isForApprovers: lenient(z.boolean()),
});

/** Reads the reply to `bowline/preview`. Gives undefined if it is no preview. */
export function previewOf(reply: JsonObject): Preview | undefined {
  return reply.isError ? undefined : previewReply.safeParse(reply).data;
}

/** Reads the reply to `bowline/find-change`. It throws if the server failed, or its answer is malformed. */
export function foundChangeOf(reply: JsonObject): FoundChange | undefined {
  if (reply.isError) throw new Error(resultOf(reply, false).text);
  if (reply.change == null) return undefined;
  const found = foundChange.safeParse(reply.change).data;
  if (!found) throw new Error('Its answer is not a change with an ID and a time.');
  return found;
}
