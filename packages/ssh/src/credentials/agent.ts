import { untilAborted } from '@bowline/kit';
import ssh2, { type ParsedKey } from 'ssh2';

const LIST_TIMEOUT_MS = 3000;

/** A key or a certificate for which the agent can sign. */
export interface AgentKey {
  socket: string;
  key: ParsedKey;
}

/** What the agent holds, or undefined if it does not answer. */
export async function agentKeys(socket: string): Promise<AgentKey[] | undefined> {
  const listed = new Promise<ParsedKey[] | undefined>((resolve) => {
    new ssh2.OpenSSHAgent(socket).getIdentities((error, keys) => resolve(error ? undefined : (keys as ParsedKey[])));
  });
  const keys = await untilAborted(listed, AbortSignal.timeout(LIST_TIMEOUT_MS)).catch(() => undefined);
  return keys?.map((key) => ({ socket, key }));
}
