// Finds the Services that say, by their labels, that they answer Prometheus's API.
import type { ServicePort } from 'kubernetes-types/core/v1.d.ts';
import { SERVICES, type Service } from '../../objects/kinds.ts';
import { hasStatus } from '../api/errors.ts';
import type { Cluster } from '../cluster.ts';

/** A Service's port, as the API server's proxy takes it. */
export interface ServiceAddress {
  namespace: string;
  /** "prometheus:web", or "https:prometheus:web" */
  target: string;
  /** "" or, for example, "/select/0/prometheus". */
  prefix: string;
}

/** Where the usual charts and distributions install it. A tenant cannot normally make a Service in these. */
const MONITORING_NAMESPACES = [
  'monitoring',
  'prometheus',
  'observability',
  'kube-prometheus-stack',
  'cattle-monitoring-system',
  'openshift-monitoring',
  'kube-system',
];

const NAME = 'app.kubernetes.io/name';
/** The values of `NAME`, or of `app` in older charts. */
const APPS = [
  'prometheus',
  'prometheus-server',
  'kube-prometheus-stack-prometheus',
  'rancher-monitoring-prometheus',
  'thanos',
  'thanos-query',
  'vmsingle',
  'victoria-metrics-single',
  'victoria-metrics-cluster',
  'vmselect',
];
/** A selector cannot say "or" across labels. */
const SELECTORS = ['operated-prometheus=true', `${NAME} in (${APPS.join()})`, `app in (${APPS.join()})`];
/** Some charts give their exporters, stores and Alertmanager the same name, and another component. */
const QUERY_COMPONENTS = /^(?:server|prometheus|query|query-layer|monitoring|vmselect|vmsingle)$/;
/** OpenShift makes a certificate for such a Service, whose ports then speak TLS. */
const SERVING_CERTIFICATE = 'service.beta.openshift.io/serving-cert-secret-name';
const PORT_NAMES = ['web', 'http-web', 'http', 'https'];
const PORT_NUMBERS = [9090, 10902, 8428, 8429, 8481, 80];
const MOST_CANDIDATES = 8;

export const isMonitoringNamespace = (namespace: string): boolean => MONITORING_NAMESPACES.includes(namespace);

const appOf = ({ metadata: { labels = {} } }: Service): string | undefined =>
  [labels[NAME], labels.app].find((app) => APPS.includes(app ?? ''));

const componentOf = ({ metadata: { labels = {} } }: Service): string | undefined =>
  labels['app.kubernetes.io/component'] ?? labels.component;

const isVmselect = (service: Service): boolean =>
  [appOf(service), componentOf(service), service.metadata.labels?.app].includes('vmselect');

function answersQueries(service: Service): boolean {
  const { name, namespace, labels = {} } = service.metadata;
  // Kubecost's own Prometheus keeps only what a bill needs.
  if (/kubecost|cost-analyzer/.test(`${namespace}/${name}`)) return false;
  if (labels['operated-prometheus'] === 'true') return true;
  const app = appOf(service);
  const component = componentOf(service);
  if (app === 'thanos') return component === 'query';
  if (app === 'victoria-metrics-cluster') return isVmselect(service);
  return app !== undefined && (component === undefined || QUERY_COMPONENTS.test(component));
}

function queryPortOf({ spec }: Service): ServicePort | undefined {
  const ports = (spec?.ports ?? []).filter(({ name = '' }) => !name.includes('grpc'));
  const named = ports.find(({ name = '' }) => PORT_NAMES.includes(name));
  return named ?? ports.find(({ port }) => PORT_NUMBERS.includes(port)) ?? ports[0];
}

/** Undefined for a Service that only looks like one, such as an exporter's. */
export function addressOf(service: Service): ServiceAddress | undefined {
  const port = queryPortOf(service);
  if (!port || !answersQueries(service)) return undefined;
  const { name, namespace = '', annotations = {} } = service.metadata;
  const speaksTls = [port.name, port.appProtocol].includes('https') || SERVING_CERTIFICATE in annotations;
  const scheme = speaksTls ? 'https:' : '';
  const prefix = isVmselect(service) ? '/select/0/prometheus' : '';
  return { namespace, target: `${scheme}${name}:${port.name ?? port.port}`, prefix };
}

/** Reads "monitoring/prometheus:web/prefix", which the config's schema has checked. */
export function parseAddress(text: string): ServiceAddress {
  const [namespace = '', target = '', ...path] = text.split('/').filter(Boolean);
  return { namespace, target, prefix: path.map((part) => `/${part}`).join('') };
}

/** `isPartial` says that RBAC let it look into only some namespaces. */
async function listServices(cluster: Cluster, home: string | undefined) {
  try {
    const lists = SELECTORS.map((labelSelector) => cluster.list({ resource: SERVICES }, { labelSelector }));
    return { services: (await Promise.all(lists)).flat(), isPartial: false };
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    const namespaces = new Set([...MONITORING_NAMESPACES.slice(0, 3), home ?? cluster.defaultNamespace]);
    const lists = [...namespaces].map((namespace) => cluster.list({ resource: SERVICES, namespace }).catch(() => []));
    return { services: (await Promise.all(lists)).flat(), isPartial: true };
  }
}

/**
 * The likeliest first: those in a monitoring namespace, then those in `home`, then the rest. Among equals the oldest
 * comes first, so that a new Service cannot push aside one that is in use.
 */
export async function discoverServices(
  cluster: Cluster,
  home: string | undefined,
): Promise<{ addresses: ServiceAddress[]; isPartial: boolean }> {
  const { services, isPartial } = await listServices(cluster.beyondScope(), home);
  const rankOf = ({ metadata: { namespace = '' } }: Service): number => {
    if (isMonitoringNamespace(namespace)) return 0;
    return namespace === home ? 1 : 2;
  };
  const madeAt = ({ metadata }: Service): number => Date.parse(metadata.creationTimestamp ?? '');
  const distinct = [...new Map(services.map((service) => [service.metadata.uid, service])).values()];
  distinct.sort((a, b) => rankOf(a) - rankOf(b) || madeAt(a) - madeAt(b));
  return { addresses: distinct.flatMap((service) => addressOf(service) ?? []).slice(0, MOST_CANDIDATES), isPartial };
}
