// From pods to the Services that select them, and from those to what routes to them.
import type { IngressBackend } from 'kubernetes-types/networking/v1.d.ts';
import { ENDPOINT_SLICES, isA, PODS, SERVICES, type Pod, type Service } from '../../api/builtin.ts';
import type { KubeObject } from '../../objects/object.ts';
import { matchesSelector } from '../../objects/selector.ts';
import { HTTP_ROUTES, INGRESSES, type HttpRoute, type Ingress } from '../kinds.ts';
import { lookUpBy } from '../look-up.ts';
import type { Snapshot } from '../snapshot.ts';
import { POD_MAKERS, templateOf } from './owners.ts';

export interface Backend {
  namespace: string | undefined;
  name: string;
  port: string | number | undefined;
  /** The JSON pointer of the port in its route. */
  portPath: string;
}

const pairsOf = (labels: Record<string, string> = {}): string[] => Object.entries(labels).map((pair) => pair.join('='));
const labelsOf = (object: KubeObject): string[] => pairsOf(templateOf(object)?.metadata?.labels);
const byLabel = lookUpBy(labelsOf);
const byFirstWish = lookUpBy<Service>(({ spec }) => pairsOf(spec?.selector).slice(0, 1));
const byBackend = lookUpBy<Ingress | HttpRoute>((route) => backendsOf(route).map((to) => `${to.namespace}/${to.name}`));

export const hasSelector = ({ spec }: Service): boolean =>
  spec?.type !== 'ExternalName' && Object.keys(spec?.selector ?? {}).length > 0;

const selects = (service: Service, object: KubeObject): boolean =>
  hasSelector(service) &&
  matchesSelector({ matchLabels: service.spec?.selector }, templateOf(object)?.metadata?.labels);

export function servicesOf(object: KubeObject, snapshot: Snapshot): Service[] {
  if (!templateOf(object)) return [];
  const services = snapshot.within(SERVICES, object.metadata.namespace);
  return labelsOf(object)
    .flatMap((label) => byFirstWish(services, label))
    .filter((service) => selects(service, object));
}

export function podMakersBeside(service: Service, snapshot: Snapshot): KubeObject[] {
  return POD_MAKERS.flatMap((maker) => snapshot.within(maker, service.metadata.namespace) ?? []);
}

export function podMakersBehind(service: Service, snapshot: Snapshot): KubeObject[] {
  return POD_MAKERS.flatMap((kind) => {
    const makers = snapshot.within(kind, service.metadata.namespace);
    const [fewest = []] = pairsOf(service.spec?.selector)
      .map((wish) => byLabel(makers, wish))
      .sort((a, b) => a.length - b.length);
    return fewest.filter((maker) => selects(service, maker));
  });
}

/** A few of the pods that a Service selects. */
export function somePodsOf(service: Service, snapshot: Snapshot): Pod[] | undefined {
  return snapshot.list(PODS, service.metadata.namespace, {
    labels: { matchLabels: service.spec?.selector },
    limit: 10,
  });
}

export function backendsOf(route: Ingress | HttpRoute): Backend[] {
  const { namespace } = route.metadata;
  if (isA(HTTP_ROUTES, route)) {
    return (route.spec?.rules ?? []).flatMap(({ backendRefs = [] }, rule) =>
      backendRefs.flatMap(({ group, kind = 'Service', weight, name, port, namespace: other }, index) => {
        const portPath = `/spec/rules/${rule}/backendRefs/${index}/port`;
        return group || kind !== 'Service' || weight === 0
          ? []
          : { namespace: other ?? namespace, name, port, portPath };
      }),
    );
  }
  const backendAt = (path: string, { service }: IngressBackend = {}): Backend[] => {
    // With this port, the AWS load balancer's "Service" is an action in an annotation.
    if (!service || service.port?.name === 'use-annotation') return [];
    const port = service.port?.number ?? service.port?.name;
    return [{ namespace, name: service.name, port, portPath: `${path}/service/port` }];
  };
  const { defaultBackend, rules = [] } = (route as Ingress).spec ?? {};
  return [
    ...backendAt('/spec/defaultBackend', defaultBackend),
    ...rules.flatMap(({ http }, rule) =>
      (http?.paths ?? []).flatMap(({ backend }, path) =>
        backendAt(`/spec/rules/${rule}/http/paths/${path}/backend`, backend),
      ),
    ),
  ];
}

export function routesTo({ metadata: { namespace, name } }: Service, snapshot: Snapshot): KubeObject[] {
  const backend = `${namespace}/${name}`;
  return [
    ...byBackend(snapshot.within(INGRESSES, namespace), backend),
    ...byBackend(snapshot.within(HTTP_ROUTES, namespace), backend),
  ];
}

/** Why a Service that the API server calls cannot answer, if that is so. */
export function whyUnserved(namespace: string, name: string, snapshot: Snapshot): string | undefined {
  const service = snapshot.among(SERVICES, namespace, name);
  if (service === null) return 'does not exist';
  if (!service || service.spec?.type === 'ExternalName') return undefined;
  const labels = { matchLabels: { 'kubernetes.io/service-name': name } };
  const endpoints = snapshot.list(ENDPOINT_SLICES, namespace, { labels })?.flatMap((slice) => slice.endpoints ?? []);
  return endpoints?.every(({ conditions }) => conditions?.ready === false) ? 'has no ready endpoint' : undefined;
}
