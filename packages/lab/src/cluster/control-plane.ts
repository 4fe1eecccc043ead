import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '../process/ports.ts';
import { supervise } from '../process/supervise.ts';
import type { Defer } from '../process/teardown.ts';
import { fromConda } from '../programs/conda.ts';
import { goSettings } from '../programs/go.ts';
import { connectRaw, type RawRequest } from './api.ts';
import { startEgress } from './egress.ts';
import { type Endpoint, writeKubeconfig } from './kubectl.ts';
import { writeControlPlanePki } from './pki.ts';

export const kubernetesPrograms = async (): Promise<string> =>
  join(await fromConda('kubernetes', ['kubernetes-server=1.34.3', 'etcd=3.4.16']), 'bin');

export interface ApiServer extends Endpoint {
  folder: string;
  /** The token and the kubeconfig are those of a member of system:masters. */
  token: string;
  kubeconfig: string;
  request: RawRequest;
  etcd: string;
}

async function startProgram(folder: string, defer: Defer, name: string, flags: Record<string, string | number>) {
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  const program = supervise(join(await kubernetesPrograms(), name), args, {
    cwd: folder,
    log: join(folder, `${name}.log`),
    env: { PATH: process.env.PATH, ...goSettings() },
  });
  defer(program.stop);
  return program;
}

/** etcd and an API server on loopback. With nothing else running, objects stay exactly as they are written. */
export async function startApiServer(folder: string, defer: Defer): Promise<ApiServer> {
  await kubernetesPrograms();
  const token = randomBytes(24).toString('hex');
  await writeControlPlanePki(folder);
  await writeFile(join(folder, 'tokens.csv'), `${token},root,root,system:masters\n`, { mode: 0o600 });

  const etcd = `http://127.0.0.1:${await freePort()}`;
  const peer = `http://127.0.0.1:${await freePort()}`;
  await startProgram(folder, defer, 'etcd', {
    'data-dir': 'etcd',
    'unsafe-no-fsync': 'true',
    'backend-batch-interval': '5s',
    'listen-client-urls': etcd,
    'advertise-client-urls': etcd,
    'listen-peer-urls': peer,
    'initial-advertise-peer-urls': peer,
    'initial-cluster': `default=${peer}`,
  });

  const port = await freePort();
  const apiServer = await startProgram(folder, defer, 'kube-apiserver', {
    'etcd-servers': etcd,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': port,
    'endpoint-reconciler-type': 'none',
    'tls-cert-file': 'server.crt',
    'tls-private-key-file': 'server.key',
    'client-ca-file': 'ca.crt',
    'token-auth-file': 'tokens.csv',
    'authorization-mode': 'Node,RBAC',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': 'tokens.pub',
    'service-account-signing-key-file': 'tokens.key',
    'service-cluster-ip-range': '10.96.0.0/16',
    'kubelet-client-certificate': 'kubelet-client.crt',
    'kubelet-client-key': 'kubelet-client.key',
    'kubelet-preferred-address-types': 'Hostname',
    'egress-selector-config-file': await startEgress(folder, defer),
  });

  const endpoint = { server: `https://127.0.0.1:${port}`, caFile: join(folder, 'ca.crt') };
  const request = connectRaw(endpoint, token, defer);
  await apiServer.ready(() => request('/readyz'));

  const kubeconfig = join(folder, 'kubeconfig-root');
  await writeKubeconfig(kubeconfig, endpoint, { token });
  return { ...endpoint, folder, token, kubeconfig, request, etcd };
}

export async function startControllers({ folder, kubeconfig }: ApiServer, defer: Defer): Promise<void> {
  const common = { kubeconfig, 'secure-port': 0, 'leader-elect': 'false', 'kube-api-qps': 500, 'kube-api-burst': 1000 };
  await startProgram(folder, defer, 'kube-scheduler', common);
  await startProgram(folder, defer, 'kube-controller-manager', {
    ...common,
    // Without the node lifecycle controller, a Node that a test makes up stays as written, and a busy
    // machine does not get its pods evicted.
    controllers: '*,-node-lifecycle-controller',
    'service-account-private-key-file': 'tokens.key',
    'root-ca-file': 'ca.crt',
    'cluster-signing-cert-file': 'ca.crt',
    'cluster-signing-key-file': 'ca.key',
    'flex-volume-plugin-dir': 'flex',
  });
}
