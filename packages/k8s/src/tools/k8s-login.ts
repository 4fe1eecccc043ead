import { listSome, nameInAction } from '@bowline/kit';
import { z } from 'zod';
import type { LoginTarget } from '../cluster/logins.ts';
import { defineTool } from './define.ts';

function namesOf({ contexts }: LoginTarget): string {
  const quoted = contexts.map(({ name }) => `"${name}"`);
  return listSome(quoted, 20);
}

export const k8sLogin = defineTool({
  name: 'k8s_login',
  effect: 'always-ask',
  description:
    'Use when the user has pasted a token or an oc login line, as after a 401. Pass its placeholder as token. It is kept in memory only.',
  input: { server: z.string().min(1).describe('https://…'), token: z.string().min(1) },
  credential: { argument: 'token', target: 'server' },
  async preview({ server }, { clusters, knownTargetOnly }) {
    const target = await clusters.logins.targetOf(server, knownTargetOnly);
    const effect = target.isNew
      ? `! This server is not in your kubeconfig. It becomes the context ${namesOf(target)}.`
      : `It replaces the credential of ${namesOf(target)}.`;
    const text = `Send the token to ${target.server}\n${effect}\nIt is kept in memory only.`;
    const action = `Send the token to ${nameInAction(target.server)}`;
    return { action, text, targets: await clusters.targetsOf(target.server) };
  },
  async run({ server, token }, { clusters, knownTargetOnly, redactor, signal }) {
    redactor.addRotating(token);
    const target = await clusters.logins.targetOf(server, knownTargetOnly);
    const user = await clusters.logins.login(target, token, signal);
    const use = target.isNew
      ? `Pass context ${namesOf(target)} to use it.`
      : `It now serves the context ${namesOf(target)}.`;
    return `Logged in to ${target.server} as ${user}. ${use}`;
  },
});
