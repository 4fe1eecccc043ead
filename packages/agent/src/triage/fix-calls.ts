// A fix comes as the arguments of k8s_apply. The granular toolset has no such tool, and takes them under other names.
import type { DiagnosisReport, Fix } from '@bowline/kit';
import type { Agent } from '../agent.ts';
import type { ToolCall } from '../sources/source.ts';
import { undoCall, type UndoRequest } from '../undo.ts';

/** Makes the calls of a repair, with the tools that the server has. */
export interface FixCalls {
  apply(fix: Fix): ToolCall;
  /** Undefined if the server declares no undo. */
  undo(request: UndoRequest): ToolCall | undefined;
}

/** Why no fix can be offered. `reason` is the policy's, for a person. */
export type NoFixes = { cause: 'writes-off' } | { cause: 'denied'; reason: string };

const compactCall = (fix: Fix): ToolCall => ({ tool: 'k8s_apply', args: fix.arguments });

/** Only a Deployment has tools for these. Any other workload gets the patch that they would send. */
function restartOrScale(fix: Fix): ToolCall {
  const { action, kind, replicas, ...rest } = fix.arguments;
  if (kind === 'Deployment') return { tool: `k8s_${action}_deployment`, args: { ...rest, replicas } };
  const annotations = { 'kubectl.kubernetes.io/restartedAt': new Date().toISOString() };
  const spec = action === 'scale' ? { replicas } : { template: { metadata: { annotations } } };
  return { tool: 'k8s_apply_manifest', args: { kind, ...rest, patch: JSON.stringify({ spec }) } };
}

function granularCall(fix: Fix): ToolCall {
  const { action, kind, ...rest } = fix.arguments;
  if (action === 'patch' || action === 'apply') return { tool: 'k8s_apply_manifest', args: { kind, ...rest } };
  if (action === 'rollback') return { tool: 'k8s_rollout_undo', args: { kind: kind.toLowerCase(), ...rest } };
  if (action === 'restart' || action === 'scale') return restartOrScale(fix);
  if (action === 'delete' && kind === 'Pod') return { tool: 'k8s_delete_pod', args: rest };
  throw new Error(`Triage knows no tool of the granular toolset for the action "${action}".`);
}

/** Finds out which toolset the server has. Undefined if its writes are off. */
export async function fixCallsOf(agent: Agent): Promise<FixCalls | undefined> {
  const tools = await agent.tools();
  const compactTool = tools.find(({ name }) => name === 'k8s_apply');
  const writeTool = compactTool ?? tools.find(({ name }) => name === 'k8s_apply_manifest');
  if (!writeTool) return undefined;
  const undoTool = tools.find(({ source, undo }) => source === writeTool.source && undo);
  return {
    apply: compactTool ? compactCall : granularCall,
    undo: (request) => undoTool?.undo && undoCall(undoTool.name, undoTool.undo, request),
  };
}

/** Says why none of a report's fixes can be offered. Undefined if one can, or if the report has none. */
export async function whyNoFixes(agent: Agent, report: DiagnosisReport): Promise<NoFixes | undefined> {
  const fixes = report.findings.flatMap((finding) => finding.fixes);
  if (fixes.length === 0) return undefined;
  const calls = await fixCallsOf(agent);
  if (!calls) return { cause: 'writes-off' };
  const decisions = await Promise.all(fixes.map((fix) => agent.decide(calls.apply(fix).tool)));
  if (decisions.some(({ action }) => action !== 'deny')) return undefined;
  return { cause: 'denied', reason: decisions[0]?.reason ?? '' };
}
