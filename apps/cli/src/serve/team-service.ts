// Joins a team, its callers' tokens and MCP into one service. `serve` and `console` both start from here.
import { answersOwnQuestions, openTeam, type Caller, type Team, type TeamOptions } from '@bowline/agent';
import { accountName, ConfigError, DEFAULT_QUESTION_MINUTES } from '@bowline/kit';
import type { Client, ToolHost, TransportSettings } from '@bowline/kit/serve';
import type { Access } from '@bowline/kit/team';
import type { App } from '../app.ts';
import { agentHost } from './agent-host.ts';

/** `access` is undefined over stdio, where there is one client. With `mayWait`, somebody can answer a question later on. */
export async function openAppTeam(
  app: App,
  { access, mayWait, ...options }: TeamOptions & { access?: Access; mayWait: boolean },
): Promise<Team> {
  const { team, k8s } = (await app.config()).settings;
  const isImpersonating = access !== undefined && Boolean(team?.impersonate);
  if (isImpersonating && (k8s as { url?: string }).url !== undefined)
    throw new ConfigError('team.impersonate cannot go with k8s.url: only a server that Bowline starts takes its word.');
  return openTeam({
    ...(await app.agentOptions()),
    loopTools: false,
    questionMinutes: mayWait ? (team?.question_minutes ?? DEFAULT_QUESTION_MINUTES) : undefined,
    impersonate: isImpersonating ? (caller) => access.impersonationOf(caller) : undefined,
    mayStillAsk: (caller) => access?.mayStillAsk(caller) ?? true,
    ...options,
  });
}

/** Over stdio the client is whoever started this process. Over HTTP, it has a name only if the gate gave one. */
function callerOf({ caller, readsOnly }: Client, { http }: TransportSettings): Caller {
  if (caller) return caller;
  if (!http) return { name: accountName(), role: 'approver' };
  return { role: readsOnly ? 'viewer' : 'caller' };
}

/** Gives each MCP client its tools. Each has a conversation of its own, unless the server keeps no sessions. */
export function teamHosts(team: Team, transport: TransportSettings): (client: Client) => ToolHost {
  const { confirm, http } = transport;
  return (client) => {
    const caller = callerOf(client, transport);
    const { readsOnly } = client;
    if (http?.stateless) {
      const viewer: Caller = { ...caller, role: 'viewer' };
      return agentHost((work) => team.as(viewer, work), { confirm, readsOnly, close: () => {} });
    }
    const answerer = answersOwnQuestions(caller)
      ? { name: client.caller?.name, route: 'elicitation' as const }
      : undefined;
    const { agent, leave } = team.seat(caller, { onToolsChanged: client.toolsChanged });
    return agentHost((work) => work(agent), { confirm, readsOnly, answerer, close: leave });
  };
}
