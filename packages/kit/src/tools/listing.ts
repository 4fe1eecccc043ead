import { z } from 'zod';
import type { Tool } from './define-tool.ts';
import { META, type Effect, type ListedTool } from './protocol.ts';

export function annotationsFor(effect: Effect, openWorld: boolean): ListedTool['annotations'] {
  const reads = effect === 'read';
  return { readOnlyHint: reads, destructiveHint: !reads, idempotentHint: reads, openWorldHint: openWorld };
}

/** A JSON Schema without what some provider rejects, or what only costs tokens. */
export function inputSchemaOf(shape: z.ZodRawShape): ListedTool['inputSchema'] {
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

export function listTool<Context>(tool: Tool<Context>): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool.input),
    annotations: annotationsFor(tool.effect, tool.openWorld ?? false),
    _meta: {
      [META.effect]: tool.effect,
      ...(tool.credential && { [META.credential]: tool.credential }),
      ...(tool.outbound && { [META.outbound]: tool.outbound }),
    },
  };
}
