// What an MCP server says about its tools and their results, read leniently: one odd tool must not cost the others.
import { EFFECTS, EXIT_STATUS, META, type Effect, type FailureKind, type ToolResult } from '@bowline/kit';
import { z } from 'zod';
import type { JsonObject } from '../sources/source.ts';

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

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
    }),
  ),
});

export type Listed = z.output<typeof listedTool>;

export const toolPage = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export const anyReply = z.custom<JsonObject>();

export const doctorReply = z.object({
  checks: z.array(z.object({ status: z.enum(['ok', 'warn', 'fail']), text: z.string() })),
});

/** An outside server's word can only make an effect stricter. What poses as one of ours and states none always asks. */
export function effectOf({ annotations, _meta }: Listed, bundled: boolean): Effect {
  const hinted = annotations?.readOnlyHint === true ? 'read' : 'write';
  const stated = _meta?.[META.effect] ?? (bundled && hinted === 'write' ? 'always-ask' : hinted);
  return bundled || EFFECTS.indexOf(stated) > EFFECTS.indexOf(hinted) ? stated : hinted;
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
  _meta: lenient(z.object({ [META.failure]: lenient(z.enum(Object.keys(EXIT_STATUS) as FailureKind[])) })),
});

function textOf({ type, text, uri, mimeType, resource }: z.output<typeof part>): string {
  if (type === 'resource_link') return `[link: ${uri}]`;
  return text ?? resource?.text ?? `[${type} left out, since results are text: ${mimeType ?? resource?.uri}]`;
}

export function resultOf(reply: unknown): ToolResult {
  const parsed = callReply.safeParse(reply);
  if (!parsed.success) return { text: 'The server’s reply is not a tool result.', failure: 'failed' };
  const { content, structuredContent, isError, _meta } = parsed.data;
  const text = content.map(textOf).join('\n') || (JSON.stringify(structuredContent) ?? '');
  return isError ? { text, failure: _meta?.[META.failure] ?? 'failed' } : { text };
}
