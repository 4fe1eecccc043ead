// Finds the server that owns a change. A tool declares in `_meta` that it undoes, so no tool is known by name.
import { ConfigError, listSome, messageOf, UsageError, type FoundChange, type UndoUse } from '@bowline/kit';
import type { Agent } from './agent.ts';
import type { JsonObject, ToolCall } from './sources/source.ts';

/** Which change to take back. */
export interface UndoRequest {
  /** Its ID. By default the latest change among the servers. */
  change?: string | undefined;
  /** Only servers that have contexts are asked, and about this one. */
  context?: string | undefined;
}

/** The call with which a tool takes a change back. */
export function undoCall(tool: string, undo: UndoUse, { change, context }: UndoRequest): ToolCall {
  const args: JsonObject = { ...undo.arguments };
  if (change !== undefined) args[undo.change] = change;
  if (context !== undefined && undo.context !== undefined) args[undo.context] = context;
  return { tool, args };
}

/** A tool that a rule denies is included: its change must be refused, and not passed over for an older one. */
async function possibleCalls(agent: Agent, request: UndoRequest): Promise<ToolCall[]> {
  const tools = (await agent.tools()).flatMap(({ name, undo }) => (undo ? [{ name, undo }] : []));
  if (tools.length === 0) {
    throw new ConfigError(
      'No server that is switched on can undo. For a cluster, add --allow-writes, or set k8s.enabled and k8s.allow_writes in the config. For silences, set monitoring.allow_writes. For files on machines, set ssh.enabled.',
    );
  }
  const fitting = tools.filter(({ undo }) => request.context === undefined || undo.context !== undefined);
  if (fitting.length === 0) throw new UsageError('No server that can undo has contexts. Leave the context out.');
  return fitting.map(({ name, undo }) => undoCall(name, undo, request));
}

function listTools(calls: ToolCall[]): string {
  return listSome(calls.map(({ tool }) => tool));
}

/** The first server that knows the change owns it. One that cannot be asked does not hold up the others. */
async function findOwner(agent: Agent, calls: ToolCall[], change: string, signal?: AbortSignal): Promise<ToolCall> {
  const faults: string[] = [];
  for (const call of calls) {
    try {
      if (await agent.findChange(call.tool, call.args, signal)) return call;
    } catch (error) {
      signal?.throwIfAborted();
      faults.push(`${call.tool} could not be asked: ${messageOf(error)}`);
    }
  }
  if (faults.length > 0) throw new Error([`The change "${change}" was not found.`, ...faults].join('\n'));
  throw new UsageError(`There is no change "${change}". Asked: ${listTools(calls)}.`);
}

/** Every server must answer, since the one that does not may have the latest change. */
async function findLatest(agent: Agent, calls: ToolCall[], signal?: AbortSignal): Promise<ToolCall> {
  let latest: { call: ToolCall; time: number } | undefined;
  for (const call of calls) {
    let found: FoundChange | undefined;
    try {
      found = await agent.findChange(call.tool, call.args, signal);
    } catch (error) {
      signal?.throwIfAborted();
      throw new Error(`Name the change, since ${call.tool} could not be asked for its latest: ${messageOf(error)}`);
    }
    if (!found) continue;
    const time = Date.parse(found.time);
    if (!latest || time > latest.time) latest = { call, time };
  }
  if (!latest) throw new UsageError(`There is no change to undo. Asked: ${listTools(calls)}.`);
  return latest.call;
}

/** Finds the call that takes a change back, among all servers. It changes nothing: pass the call to `agent.call`. */
export async function findUndo(agent: Agent, request: UndoRequest = {}, signal?: AbortSignal): Promise<ToolCall> {
  const calls = await possibleCalls(agent, request);
  const [first, ...others] = calls;
  // A lone server says best itself why a change cannot be found.
  if (first && others.length === 0) return first;
  if (request.change === undefined) return findLatest(agent, calls, signal);
  return findOwner(agent, calls, request.change, signal);
}
