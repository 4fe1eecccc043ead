import { eventually } from '../process/eventually.ts';
import { connectRaw } from './api.ts';
import type { Cluster } from './cluster.ts';
import { hasEgress } from './egress.ts';
import { Objects } from './objects.ts';

/** scripts/egress.js takes this address for the machine's loopback, which Endpoints may not hold. */
const LOOPBACK_POD = '10.202.0.1';

export interface Exposed {
  namespace: string;
  name: string;
  /** Of a server on loopback. */
  url: string;
  labels?: Record<string, string>;
  port?: { name: string; port: number };
}

/**
 * Makes a Service by which the API server's proxy reaches a server on loopback. The proxy goes only to the address of
 * a pod, so there is one: it never runs, and its address is written.
 */
export async function exposeAsService(cluster: Cluster, exposed: Exposed): Promise<void> {
  if (!hasEgress(cluster)) throw new Error("Only a cluster that the lab started can reach the machine's loopback.");
  const { namespace, name, url, labels, port = { name: 'web', port: 9090 } } = exposed;
  const metadata = { name, labels };
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name },
    spec: { schedulerName: 'none', containers: [{ name: 'main', image: cluster.image }] },
  };
  // The controller would leave out a pod that is on no node, so the Service has no selector.
  const addresses = [{ ip: LOOPBACK_POD, targetRef: { kind: 'Pod', namespace, name } }];
  const subsets = [{ addresses, ports: [{ name: port.name, port: Number(new URL(url).port) }] }];
  const service = { apiVersion: 'v1', kind: 'Service', metadata, spec: { ports: [port] } };
  await new Objects(cluster).apply(
    [pod, service, { apiVersion: 'v1', kind: 'Endpoints', metadata, subsets }],
    namespace,
  );

  const request = connectRaw(cluster, cluster.admin.token, () => {});
  const status = { podIP: LOOPBACK_POD, podIPs: [{ ip: LOOPBACK_POD }] };
  await request(`/api/v1/namespaces/${namespace}/pods/${name}/status`, { method: 'PATCH', body: { status } });
  const slices = `/apis/discovery.k8s.io/v1/namespaces/${namespace}/endpointslices`;
  await eventually(async () => {
    const text = await request(`${slices}?labelSelector=kubernetes.io/service-name=${name}`);
    return text.includes(LOOPBACK_POD);
  });
}
