import { readlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { scriptPath } from '../paths.ts';
import { freePort } from '../process/ports.ts';
import { supervise } from '../process/supervise.ts';
import type { Defer } from '../process/teardown.ts';
import { fromConda } from '../programs/conda.ts';
import { fromDebian, libraryPathIn } from '../programs/debian.ts';
import { goSettings } from '../programs/go.ts';
import { createCgroups } from './cgroups.ts';
import { type ApiServer, kubernetesPrograms } from './control-plane.ts';
import type { Kubectl } from './kubectl.ts';
import { writeNodeConfig } from './node-config.ts';

/** The API server reaches a kubelet by its node's name. */
const NAME = 'localhost';
export const NODE_IMAGE = 'localhost/busybox:1';

// KubeletInUserNamespace needs a real user namespace. Only a process outside it can map its IDs, so the node waits for us.
const AWAIT_ID_MAP = 'until grep -q . /proc/self/uid_map; do sleep 0.05; done; exec "$@"';
const ISOLATE = 'unshare --net --mount --pid --cgroup --uts --ipc --fork --kill-child --mount-proc'.split(' ');

const NFTABLES = [
  'nftables',
  'libnftables1',
  'libnftnl11',
  'libmnl0',
  'libjansson4',
  'libxtables12',
  'libedit2',
  'libbsd0',
];

/** What rules a node out before anything is tried. */
export function whyNoNode(): string | undefined {
  const isRootOnLinux = process.platform === 'linux' && process.getuid?.() === 0;
  return isRootOnLinux ? undefined : 'a node needs root on Linux';
}

/** containerd, a kubelet, kube-proxy and CoreDNS, in namespaces and cgroups of their own. Gives the node's name once it takes pods. */
export async function startNode(
  api: ApiServer,
  kubectl: Kubectl,
  measureSeconds: number,
  defer: Defer,
): Promise<{ name: string }> {
  const runtime = await fromDebian('containerd', [
    'containerd',
    'runc',
    'containernetworking-plugins',
    'busybox-static',
  ]);
  const nftables = await fromDebian('nftables', NFTABLES);
  const coredns = await fromConda('coredns', ['coredns=1.8.4']);
  const folder = join(api.folder, 'node');
  const apiPort = new URL(api.server).port;
  const kubeletPort = await freePort();
  await writeNodeConfig({ folder, runtime, caFile: api.caFile, kubeconfig: api.kubeconfig, kubeletPort });

  const cgroups = createCgroups(basename(api.folder), defer);
  const relayArgs = [scriptPath('relay.js'), 'api.sock', apiPort, String(kubeletPort), 'kubelet.sock'];
  defer(supervise(process.execPath, relayArgs, { cwd: folder, log: join(folder, 'relay.log') }).stop);

  const unpacked = ['usr/bin', 'usr/sbin', 'bin'].map((path) => join(runtime, path));
  unpacked.push(join(nftables, 'usr/sbin'), join(coredns, 'bin'));
  const node = supervise('unshare', ['--user', 'sh', '-c', AWAIT_ID_MAP, 'sh', ...ISOLATE, scriptPath('node.sh')], {
    cwd: folder,
    log: join(folder, 'kubelet.log'),
    env: {
      PATH: [...unpacked, await kubernetesPrograms(), '/usr/sbin:/usr/bin:/sbin:/bin'].join(':'),
      ...goSettings(),
      HOME: folder,
      NODE: process.execPath,
      KUBECONFIG: api.kubeconfig,
      API_PORT: apiPort,
      KUBELET_PORT: String(kubeletPort),
      MEASURE_SECONDS: String(measureSeconds),
      NFTABLES_LIBRARIES: libraryPathIn(nftables),
      CGROUP_V1_MOUNTS: cgroups.v1Mounts.join('\n'),
    },
  });
  defer(node.stop);
  await node.ready(() => readlinkSync(`/proc/${node.pid}/ns/user`) !== readlinkSync('/proc/self/ns/user'));
  cgroups.add(node.pid);
  for (const map of ['gid_map', 'uid_map']) writeFileSync(`/proc/${node.pid}/${map}`, '0 0 65536');

  await node.ready(() => kubectl(['wait', '--for=condition=Ready', `node/${NAME}`, '--timeout=5s']));
  // The controller that would lift the not-ready taint is switched off.
  await kubectl(['patch', 'node', NAME, '--patch', '{"spec":{"taints":null}}']);
  return { name: NAME };
}
