import { z } from 'zod';
import type { UndoUse } from './changes.ts';
import type { Tool } from './define-tool.ts';
import { META, type CredentialUse, type Effect, type ListedTool } from './protocol.ts';

/** MCP's own hints for a tool with this effect. */
export function annotationsFor(effect: Effect, openWorld: boolean): ListedTool['annotations'] {
  const reads = effect === 'read';
  return { readOnlyHint: reads, destructiveHint: !reads, idempotentHint: reads, openWorldHint: openWorld };
}

const inputSchemas = new WeakMap<z.ZodRawShape, ListedTool['inputSchema']>();

/** A tool's input as JSON Schema, without the keywords that some provider rejects or that only cost tokens. */
export function inputSchemaOf(shape: z.ZodRawShape): ListedTool['inputSchema'] {
  const schema = inputSchemas.get(shape) ?? toInputSchema(shape);
  inputSchemas.set(shape, schema);
  return schema;
}

function toInputSchema(shape: z.ZodRawShape): ListedTool['inputSchema'] {
  const { properties = {}, required } = z.toJSONSchema(z.strictObject(shape), {
    io: 'input',
    override({ jsonSchema }) {
      delete jsonSchema.propertyNames;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return {
    type: 'object',
    properties: properties as Record<string, object>,
    ...(required && { required }),
    additionalProperties: false,
  };
}

interface Declarations {
  effect: Effect;
  credential?: CredentialUse | undefined;
  outbound?: readonly string[] | undefined;
  remote?: boolean | undefined;
  stoppable?: boolean | undefined;
  undo?: UndoUse | undefined;
}

/** What a listed tool tells the agent about itself in `_meta`. */
export function listingMeta({
  effect,
  credential,
  outbound,
  remote,
  stoppable,
  undo,
}: Declarations): ListedTool['_meta'] {
  const meta: ListedTool['_meta'] = { [META.effect]: effect };
  if (credential) meta[META.credential] = credential;
  if (outbound?.length) meta[META.outbound] = outbound;
  if (remote) meta[META.remote] = true;
  if (stoppable) meta[META.stoppable] = true;
  if (undo) meta[META.undo] = undo;
  return meta;
}

/** A tool as `tools/list` gives it. */
export function listTool<Context>(tool: Tool<Context>): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool.input),
    annotations: annotationsFor(tool.effect, tool.openWorld ?? false),
    _meta: listingMeta(tool),
  };
}
