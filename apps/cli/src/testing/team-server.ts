import type { AskedQuestion } from '@bowline/agent';
import { connectHttp, startHttp, type TestClient } from '@bowline/kit/testing';
import { programPath } from '@bowline/lab';
import { atFileEnd } from '@bowline/lab/testing';
import { User } from './user.ts';

const tokenOf = (name: string): string => `the-team-token-of-${name}`;

/** The account that runs a team's Bowline. `people` has each one's entry of `team.users`, by name. */
export function teamOperator(people: Record<string, object>, config: { team?: object }): User {
  const entries = Object.entries(people);
  const users = entries.map(([name, entry], index) => ({ name, token_env: `TOKEN_${index}`, ...entry }));
  const env = Object.fromEntries(entries.map(([name], index) => [`TOKEN_${index}`, tokenOf(name)]));
  return new User({ ...config, team: { users, ...config.team } }, env);
}

/** `bowline serve --http`, until it is stopped or the test file ends. */
export async function startTeamServer(operator: User) {
  const server = await startHttp(programPath('cli'), ['serve', '--http', '0'], operator.env);
  const clients: TestClient[] = [];
  async function stop(): Promise<void> {
    await Promise.allSettled(clients.splice(0).map((client) => client.close()));
    await server.stop();
  }
  atFileEnd(stop);

  function api(name: string, id: string, sent?: RequestInit): Promise<Response> {
    const headers = { authorization: `Bearer ${tokenOf(name)}`, 'content-type': 'application/json' };
    return fetch(`${server.url}/api/questions/${id}`, { headers, ...sent });
  }
  async function questionFrom(response: Response): Promise<AskedQuestion> {
    if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
    return (await response.json()) as AskedQuestion;
  }
  return {
    stop,
    /** A client that cannot be asked, so that its questions wait. */
    async connect(name: string): Promise<TestClient> {
      const client = await connectHttp(`${server.url}/mcp`, { token: tokenOf(name) });
      clients.push(client);
      return client;
    },
    /** Makes a call that must wait, and gives its question's ID. */
    async ask(client: TestClient, tool: string, args: object): Promise<string> {
      const text = await client.error(tool, args);
      const id = /^Waiting: .* the question ([\w-]+),/.exec(text)?.[1];
      if (!id) throw new Error(`No question waits: ${text}`);
      return id;
    },
    question: async (name: string, id: string) => questionFrom(await api(name, id)),
    approve: async (name: string, id: string) =>
      questionFrom(await api(name, id, { method: 'POST', body: '{"approve": true}' })),
    withdraw: async (name: string, id: string) => questionFrom(await api(name, id, { method: 'DELETE' })),
  };
}

/** A kubeconfig whose first context is the current one. Each has a cluster and a user of its own name. */
export function kubeconfigText(contexts: Record<string, { cluster: object; user: object }>): string {
  const entries = Object.entries(contexts);
  return JSON.stringify({
    'current-context': entries[0]?.[0],
    clusters: entries.map(([name, { cluster }]) => ({ name, cluster })),
    users: entries.map(([name, { user }]) => ({ name, user })),
    contexts: entries.map(([name]) => ({ name, context: { cluster: name, user: name } })),
  });
}
