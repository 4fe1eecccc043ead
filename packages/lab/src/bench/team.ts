import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { connectHttp, startHttp, type TestClient } from '@bowline/kit/testing';
import type { Suite } from '../measure/figures.ts';
import { peakOfTreeMb, peakOfTreeSharingMb } from '../measure/memory.ts';
import { demoPath, programPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { type SeededCluster, startSeededCluster } from '../seed/seed.ts';
import { startSshd } from '../services/sshd.ts';

const CALLERS = 50;
const PODS = 200;
const ROUNDS = 5;
const GROUP = 'engineers';

async function letGroupReadPods({ request, namespace }: SeededCluster): Promise<void> {
  const apiGroup = 'rbac.authorization.k8s.io';
  const path = `/apis/${apiGroup}/v1/namespaces/${namespace}`;
  const metadata = { name: GROUP };
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get', 'list'] }];
  await request(`${path}/roles`, { method: 'POST', body: { metadata, rules } });
  const binding = {
    metadata,
    roleRef: { apiGroup, kind: 'Role', name: GROUP },
    subjects: [{ kind: 'Group', name: GROUP }],
  };
  await request(`${path}/rolebindings`, { method: 'POST', body: binding });
}

async function read(client: TestClient, { healthyPod }: SeededCluster): Promise<void> {
  await client.text('k8s_get', { kind: 'pods' });
  await client.text('k8s_get', { kind: 'pod', name: healthyPod, view: 'yaml' });
  await client.text('rag_runbooks', { query: 'checkout' });
  await client.text('read', { path: 'checkout.md' });
}

/** Asks to run a command, and gives the ID of the question that waits. */
async function askForCommand(client: TestClient, command: string): Promise<string> {
  const text = await client.error('ssh', { host: 'web', command });
  const id = /"question": "(\w+)"/.exec(text)?.[1];
  if (!id) throw new Error(`No question waits: ${text}`);
  return id;
}

async function approve(url: string, token: string, id: string): Promise<void> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const reply = await fetch(`${url}/api/questions/${id}`, { method: 'POST', headers, body: '{"approve": true}' });
  const text = await reply.text();
  if (!text.includes('approved-42')) throw new Error(`The command did not run: ${text}`);
}

export const suite: Suite = async (figures, defer) => {
  const cluster = await startSeededCluster(PODS);
  defer(cluster.stop);
  await letGroupReadPods(cluster);
  const sshd = await startSshd();
  defer(sshd.stop);
  const { path: home, remove } = tempFolder('team');
  defer(remove);

  const callers = Array.from({ length: CALLERS }, (_, at) => ({
    name: `caller-${at}`,
    role: 'caller',
    groups: [GROUP],
  }));
  const people = [{ name: 'lead', role: 'approver' }, ...callers];
  const users = people.map((person, at) => ({ ...person, token_env: `TOKEN_${at}` }));
  const tokens = Object.fromEntries(users.map(({ token_env: variable }) => [variable, randomUUID()]));
  const [leadToken = '', ...callerTokens] = Object.values(tokens);
  const host = { name: 'web', addr: sshd.addr, user: sshd.user, identity_file: sshd.identityFile };
  const config = join(home, 'config.json');
  const settings = {
    team: { users, impersonate: true },
    k8s: { enabled: true, kubeconfig: cluster.kubeconfig, namespace: cluster.namespace },
    ssh: { enabled: true, known_hosts: sshd.knownHosts, hosts: [host] },
    rag: { path: demoPath('runbooks') },
    workspace: { root: demoPath('runbooks') },
  };
  await writeFile(config, JSON.stringify(settings));
  const env = { ...tokens, HOME: home, XDG_STATE_HOME: home, SSH_AUTH_SOCK: undefined, NODE_EXTRA_CA_CERTS: undefined };
  const server = await startHttp(programPath('cli'), ['serve', '--config', config, '--http', '0'], env);
  defer(() => server.stop().then(() => {}));
  const pid = server.child.pid ?? 0;

  const clients: TestClient[] = [];
  for (const token of callerTokens) {
    const client = await connectHttp(`${server.url}/mcp`, { token });
    defer(() => client.close());
    await read(client, cluster);
    clients.push(client);
    if (clients.length > 1) continue;
    figures.note('one caller, sum of each process’s resident peak', peakOfTreeMb(pid), 'MB');
    figures.note('one caller, in all', peakOfTreeSharingMb(pid), 'MB');
  }
  for (let round = 0; round < ROUNDS; round++) await Promise.all(clients.map((client) => read(client, cluster)));
  for (const client of clients) {
    await approve(server.url, leadToken, await askForCommand(client, 'echo approved-$((6 * 7))'));
    await askForCommand(client, 'uptime');
  }
  figures.note(`${CALLERS} callers, sum of each process’s resident peak`, peakOfTreeMb(pid), 'MB');
  figures.atMost(`${CALLERS} callers, in all`, peakOfTreeSharingMb(pid), 400, 'MB');
};
