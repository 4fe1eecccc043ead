// The pods behind a Service or an IP address. Only a few pods are read, each by its name.
import { groupBy, listSome, plural } from '@bowline/kit';
import type { Endpoint } from 'kubernetes-types/discovery/v1.d.ts';
import { ENDPOINT_SLICES, PODS, type Pod, type Service } from '../objects/kinds.ts';
import type { KubeObject } from '../objects/object.ts';
import { formatSelector } from '../objects/selector.ts';
import type { KnownObjects } from './known-objects.ts';
import { lookUpBy } from './look-up.ts';
import { templateOf } from './owners.ts';
import type { Backend, Block } from './path.ts';
import { isScaledToZero, ownerNameOf } from './pod-groups.ts';
import { isHeadless } from './service-names.ts';
import { hasSelector, podMakersBehind } from './traffic.ts';

const MOST_SAMPLED = 5;

type Slice = NonNullable<typeof ENDPOINT_SLICES.type>;

const byService = lookUpBy<KubeObject>(({ metadata }) => [metadata.labels?.['kubernetes.io/service-name'] ?? '']);
const byIp = lookUpBy<Slice>(({ endpoints }) => (endpoints ?? []).flatMap(({ addresses }) => addresses));

export function slicesOf({ metadata }: Service, known: KnownObjects): Slice[] | undefined {
  const slices = known.within(ENDPOINT_SLICES, metadata.namespace);
  return slices && byService(slices, metadata.name);
}

const nameOf = ({ targetRef, addresses }: Endpoint): string => targetRef?.name ?? addresses[0] ?? '';

/** A pod with two IP families is in two slices, and counts once. */
export function endpointsIn(slices: readonly Slice[]): Endpoint[] {
  const all = slices.flatMap(({ endpoints }) => endpoints ?? []);
  return [...groupBy(all, nameOf).values()].flatMap((same) => same.slice(0, 1));
}

/** Those that get traffic. With none ready, kube-proxy turns to pods that are terminating and still serve. */
export function servingAmong(endpoints: readonly Endpoint[], service: Service): Endpoint[] {
  const ready = endpoints.filter(({ conditions }) => conditions?.ready !== false);
  if (ready.length > 0 || isHeadless(service)) return ready;
  return endpoints.filter(({ conditions }) => conditions?.serving && conditions.terminating);
}

/** The label that the cluster's DNS gives an endpoint, in front of its Service's name. */
export const hostnameOf = ({ hostname, addresses }: Endpoint): string =>
  hostname ?? addresses[0]?.replace(/[.:]/g, '-') ?? '';

function backendOfPod(pod: Pod, ip: string | undefined): Backend {
  const { name, namespace, labels = {} } = pod.metadata;
  return { title: `pod ${name}`, namespace, labels, spec: pod.spec, ip, object: pod };
}

function backendOf({ targetRef, addresses }: Endpoint, namespace: string | undefined, known: KnownObjects): Backend {
  const [ip] = addresses;
  if (targetRef?.kind !== PODS.kind || !targetRef.name) return { title: ip ?? '', ip };
  const podNamespace = targetRef.namespace ?? namespace;
  const pod = known.find(PODS, podNamespace, targetRef.name);
  return pod ? backendOfPod(pod, ip) : { title: `pod ${targetRef.name}`, namespace: podNamespace, ip };
}

/** One pod of each ReplicaSet or other owner, which its name tells: they end in an ordinal, or in five random characters. */
export function sampleBackends(endpoints: readonly Endpoint[], service: Service, known: KnownObjects) {
  const ownerOf = (endpoint: Endpoint): string =>
    nameOf(endpoint).replace(/-(?:\d+|[b-df-hj-np-tv-xz24-9]{5})$|\.\d+$/, '');
  const firsts = [...groupBy(endpoints, ownerOf).values()].flatMap((alike) => alike.slice(0, 1));
  const backends = firsts.slice(0, MOST_SAMPLED).map((first) => backendOf(first, service.metadata.namespace, known));
  return { backends, leftOut: firsts.length - backends.length };
}

/** For when the endpoints are not known: the templates that the Service selects. */
export function templateBackends(service: Service, known: KnownObjects): Backend[] {
  return podMakersBehind(service, known).map((owner) => {
    const { metadata, spec } = templateOf(owner) ?? {};
    const labels = metadata?.labels ?? {};
    return { title: ownerNameOf({ owner }), namespace: service.metadata.namespace, labels, spec, object: owner };
  });
}

/** The pod with this IP address, if one is found. */
export function backendAt(ip: string, fromNamespace: string, known: KnownObjects): Backend | undefined {
  const pod = known.podAt?.(ip);
  if (pod) return backendOfPod(pod, ip);
  const near = known.within(ENDPOINT_SLICES, fromNamespace);
  const slice = byIp(near, ip)[0] ?? (near && byIp(known.within(ENDPOINT_SLICES, undefined), ip)[0]);
  const endpoint = slice?.endpoints.find(({ addresses }) => addresses.includes(ip));
  return endpoint?.targetRef && backendOf(endpoint, slice?.metadata.namespace, known);
}

function whyNoEndpoints(service: Service, notReady: readonly string[], workloads: readonly KubeObject[]): string {
  const idle = workloads.filter(isScaledToZero).map((owner) => ownerNameOf({ owner }));
  if (idle.length > 0 && idle.length === workloads.length) return `${listSome(idle, 3)} is scaled to 0`;
  if (notReady.length > 0) return `${plural(notReady.length, 'pod')} not ready (${listSome(notReady, 3)})`;
  if (!hasSelector(service)) return 'it has no selector, and no EndpointSlice gives it an address';
  return `no running pod has the labels ${formatSelector({ matchLabels: service.spec?.selector })}`;
}

export function explainNoEndpoints(service: Service, endpoints: readonly Endpoint[], known: KnownObjects): Block {
  const notReady = endpoints.map(nameOf);
  const workloads = hasSelector(service) ? podMakersBehind(service, known) : [];
  const reason = `Service ${service.metadata.name} has no ready endpoint: ${whyNoEndpoints(service, notReady, workloads)}`;
  return { kind: 'no-endpoints', workloads, notReady, reason };
}
