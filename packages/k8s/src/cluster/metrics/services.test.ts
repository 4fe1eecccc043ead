import { expect, it } from 'vitest';
import { addressOf, parseAddress } from './services.ts';

const NAME = 'app.kubernetes.io/name';
const COMPONENT = 'app.kubernetes.io/component';
const WEB = [{ name: 'web', port: 9090 }];

function pathOf(labels, ports = WEB, name = 'p') {
  const address = addressOf({ metadata: { namespace: 'n', name, labels }, spec: { ports } });
  return address && address.target + address.prefix;
}

it.each([
  [{ 'operated-prometheus': 'true' }, [{ name: 'grpc', port: 10_901 }, ...WEB], 'p:web'],
  [
    { app: 'kube-prometheus-stack-prometheus' },
    [
      { name: 'reloader-web', port: 8080 },
      { name: 'http-web', port: 9090 },
    ],
    'p:http-web',
  ],
  [{ [NAME]: 'prometheus', [COMPONENT]: 'server' }, [{ port: 80 }], 'p:80'],
  [{ [NAME]: 'thanos', [COMPONENT]: 'query' }, [{ name: 'https', port: 443 }], 'https:p:https'],
  [{ [NAME]: 'vmselect' }, [{ name: 'http', port: 8481 }], 'p:http/select/0/prometheus'],
  [{ [NAME]: 'victoria-metrics-cluster', app: 'vmselect' }, WEB, 'p:web/select/0/prometheus'],
  [{ [NAME]: 'victoria-metrics-cluster', [COMPONENT]: 'vmselect' }, WEB, 'p:web/select/0/prometheus'],
  [{ [NAME]: 'vmsingle', [COMPONENT]: 'monitoring' }, [{ name: 'http', port: 8429 }], 'p:http'],
])('finds the API behind %j', (labels, ports, path) => {
  expect(pathOf(labels, ports)).toBe(path);
});

it("speaks TLS to OpenShift's querier", () => {
  const labels = { [NAME]: 'thanos-query', [COMPONENT]: 'query-layer' };
  const annotations = { 'service.beta.openshift.io/serving-cert-secret-name': 'thanos-querier-tls' };
  const service = { metadata: { name: 'thanos-querier', labels, annotations }, spec: { ports: WEB } };
  expect(addressOf(service).target).toBe('https:thanos-querier:web');
});

it('passes over what only looks like a Prometheus', () => {
  expect(pathOf({ app: 'prometheus', component: 'node-exporter' })).toBeUndefined();
  expect(pathOf({ [NAME]: 'thanos', [COMPONENT]: 'storegateway' })).toBeUndefined();
  expect(pathOf({ [NAME]: 'victoria-metrics-cluster', app: 'vminsert' })).toBeUndefined();
  expect(pathOf({ [NAME]: 'prometheus-operator' })).toBeUndefined();
  expect(pathOf({ app: 'prometheus', component: 'server' }, WEB, 'kubecost-prometheus-server')).toBeUndefined();
});

it('reads a path prefix after the port', () => {
  expect(parseAddress('mimir/gateway:80/prometheus/')).toEqual({
    namespace: 'mimir',
    target: 'gateway:80',
    prefix: '/prometheus',
  });
});
