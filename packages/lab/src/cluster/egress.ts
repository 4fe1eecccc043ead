import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scriptPath } from '../paths.ts';
import { supervise } from '../process/supervise.ts';
import type { Defer } from '../process/teardown.ts';

const SOCKET = 'egress.sock';
const CONFIG_FILE = 'egress.json';

const SELECTOR = {
  apiVersion: 'apiserver.k8s.io/v1beta1',
  kind: 'EgressSelectorConfiguration',
  egressSelections: [
    { name: 'cluster', connection: { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName: SOCKET } } } },
  ],
};

/**
 * The API server runs in the machine's network, where a pod's address is somebody else's. This sends its calls to
 * pods, Services and kubelets through scripts/egress.js. Gives the file for `--egress-selector-config-file`.
 */
export async function startEgress(folder: string, defer: Defer): Promise<string> {
  await writeFile(join(folder, CONFIG_FILE), JSON.stringify(SELECTOR));
  const args = [scriptPath('egress.js'), 'machine'];
  const server = supervise(process.execPath, args, { cwd: folder, log: join(folder, 'egress.log') });
  defer(server.stop);
  await server.ready(() => hasEgress({ folder }));
  return CONFIG_FILE;
}

/** False for a cluster that the lab did not start. */
export const hasEgress = ({ folder }: { folder: string }): boolean => existsSync(join(folder, SOCKET));
