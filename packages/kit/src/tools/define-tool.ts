import type { z } from 'zod';
import type { Redactor } from '../redaction/redactor.ts';
import type { FoundChange, UndoUse } from './changes.ts';
import type { CredentialUse, Effect, Preview, ToolResult } from './protocol.ts';

/** What every call gets, beside what its server keeps for the client. */
export interface CallContext {
  /** Fires on cancellation and at the deadline. */
  signal: AbortSignal;
  /** The room for the result. Past it the text loses its middle, so fit it and say what is missing. */
  maxBytes: number;
  /** The room for the result's `data`. It is 0 unless the caller asked for data. Data that does not fit is dropped. */
  dataBytes: number;
  /** Results are redacted for you. Use it on text that you are about to cut, and tell it the secrets that you learn. */
  redactor: Redactor;
  /** The ID of the preview that was approved, if there was one. */
  previewId: string | undefined;
  /** See `META.replanned`. */
  isReplanned: boolean;
  /** A person has said yes to this call, or the host has taken it upon itself to ask. */
  approved: boolean;
  /** See `META.knownTargetOnly`. */
  knownTargetOnly: boolean;
  progress: (message: string) => void;
}

/** What it takes to write a result: how much it may hold, and what it must not. */
export type ResultContext = Pick<CallContext, 'maxBytes' | 'redactor'>;

export type Arguments<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export interface Tool<Context = object, Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  effect: Effect;
  description: string;
  /** Flat, with no unions. Arguments that are not named here are refused. */
  input: Shape;
  /** Whether it reaches beyond what the config names, as a web search does. */
  openWorld?: boolean;
  credential?: CredentialUse;
  /** Arguments that are sent to a third party. The agent refuses a secret in them. */
  outbound?: readonly string[];
  /** Whether its `command` runs on another machine, of which this machine's kubeconfig says nothing. */
  remote?: boolean;
  /** Whether its result is worth waiting for after Ctrl-C: the output so far, or whether a change was made. */
  stoppable?: boolean;
  /** For a tool that takes changes back: how `bowline undo` calls it. It needs `findChange` too. */
  undo?: UndoUse | undefined;
  /** The change that an undo with these arguments is about, or undefined if this server has none. It only reads. */
  findChange?(args: Arguments<Shape>, context: Context & CallContext): Promise<FoundChange | undefined>;
  /** In place of the default of a minute. A tool with a time-out of its own allows a little more than that. */
  deadlineSeconds?(args: Arguments<Shape>): number;
  /** For a tool whose results have a limit of their own, in place of 8 KB. */
  maxBytes?: number;
  /** Under `--confirm ask`: whether this call needs a yes, whatever the effect. It may throw a refusal. */
  needsApproval?(args: Arguments<Shape>, context: Context & CallContext): boolean | Promise<boolean>;
  preview?(args: Arguments<Shape>, context: Context & CallContext): Preview | Promise<Preview>;
  /** Throw to fail: a `UsageError`, `ConfigError` or `RefusedError` where one fits. */
  run(args: Arguments<Shape>, context: Context & CallContext): string | ToolResult | Promise<string | ToolResult>;
}

/** A `defineTool` whose tools get a server's own context: `export const defineTool = toolsWith<Connections>()`. */
export function toolsWith<Context>() {
  return <Shape extends z.ZodRawShape>(tool: Tool<Context, Shape>): Tool<Context, Shape> => tool;
}

/** Declares a tool that needs no context of its own, so that its functions get their types from its input. */
export const defineTool = /* @__PURE__ */ toolsWith<object>();
