import { type Environment, matchesAnyGlob } from '@bowline/kit';
import { judge } from '../judge.ts';
import type { GuardSettings } from '../settings.ts';

interface HookInput {
  session_id?: unknown;
  cwd?: unknown;
  tool_name?: unknown;
  tool_input?: { command?: unknown } | null;
}

/** The reply to Claude Code's PreToolUse event. It is never "allow", which would skip the host's own question. */
export function answerHook(json: string, config: GuardSettings, env: Environment): object | undefined {
  const input = JSON.parse(json) as HookInput | null;
  if (typeof input?.tool_name !== 'string') throw new Error('The input has no tool_name.');
  const tool = input.tool_name.toLowerCase();
  const bareName = tool.replace(/^mcp__.*__/, '');
  const guarded = config.guarded_tools.map((name) => name.toLowerCase());
  if (!matchesAnyGlob(guarded, tool) && !matchesAnyGlob(guarded, bareName)) return undefined;

  const command = input.tool_input?.command;
  if (typeof command !== 'string') throw new Error('The input has no tool_input.command.');
  const { decision, reason, modelReason } = judge(command, {
    config,
    env,
    cwd: typeof input.cwd === 'string' ? input.cwd : process.cwd(),
    salt: typeof input.session_id === 'string' ? input.session_id : undefined,
    remote: bareName === 'ssh',
  });
  if (decision === 'allow') return undefined;
  return {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: decision,
      // The host shows a question's reason to the person, and a refusal's to the model.
      permissionDecisionReason: decision === 'ask' ? reason : modelReason,
    },
  };
}
