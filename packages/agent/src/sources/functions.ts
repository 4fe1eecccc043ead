import { inputSchemaOf, normalizeTypes, parseArguments, withDeadline, type Effect, type Preview } from '@bowline/kit';
import type { z } from 'zod';
import type { JsonObject, SourceTool, ToolSource } from './source.ts';

const DEFAULT_TIMEOUT_SECONDS = 120;

export interface FunctionContext {
  /** Fires on cancellation and at the time-out. */
  signal: AbortSignal;
  progress: (message: string) => void;
}

export interface FunctionTool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  /** `write` unless it says otherwise. */
  effect?: Effect;
  /** A zod schema for each argument. Others are refused. */
  input: Shape;
  /** Arguments that are sent to a third party, and so must hold no secret. */
  outbound?: readonly string[];
  /** Whether its `command` runs on another machine. The guard then takes every context for production. */
  remote?: boolean;
  timeoutSeconds?: number;
  /** What the person is shown when asked, in place of the arguments. */
  preview?(args: z.output<z.ZodObject<Shape>>, context: FunctionContext): string | Promise<string>;
  /** Text is passed on as it is, and anything else as JSON. Throw to fail. */
  run(args: z.output<z.ZodObject<Shape>>, context: FunctionContext): unknown;
}

/** Defines a tool. It changes nothing at run time, and gives `run` the types of `input`. */
export const tool = <Shape extends z.ZodRawShape>(definition: FunctionTool<Shape>): FunctionTool<Shape> => definition;

/** Gives a text as it is, and anything else as JSON. */
export const asText = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

/** Wraps a function so that its arguments are parsed, and its time is limited. */
export function functionTool(definition: FunctionTool): SourceTool {
  const { name, description, effect = 'write', input, outbound, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = definition;
  const invoke = async (method: 'preview' | 'run', args: JsonObject, call: FunctionContext): Promise<Preview> => {
    const value = await withDeadline(timeoutSeconds, call.signal, (signal) =>
      definition[method]?.(parseArguments(name, input, args), { signal, progress: call.progress }),
    );
    return { text: asText(value) };
  };
  const inputSchema = inputSchemaOf(input);
  return {
    name,
    description,
    effect,
    outbound,
    remote: definition.remote,
    inputSchema,
    normalize: (args) => normalizeTypes(inputSchema, args),
    preview: 'preview' in definition ? (args, call) => invoke('preview', args, call) : undefined,
    run: (args, call) => invoke('run', args, call),
  };
}

/** Makes a source of tools from functions of this process. */
export function functions(options: { name: string; tools: readonly FunctionTool[]; deferred?: boolean }): ToolSource {
  const { name, tools, deferred } = options;
  return { name, deferred, start: async () => tools.map(functionTool) };
}
