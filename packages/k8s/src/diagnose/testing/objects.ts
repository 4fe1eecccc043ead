// Short ways to write the objects of the diagnosis tests.
export function object(apiVersion: string, kind: string, name: string, rest: object = {}, metadata: object = {}) {
  return { apiVersion, kind, metadata: { name, ...metadata }, ...rest };
}

export function workload(kind: string, name: string, podSpec: object, spec: object = {}) {
  const template = { metadata: { labels: { app: name } }, spec: podSpec };
  return object('apps/v1', kind, name, { spec: { selector: { matchLabels: { app: name } }, template, ...spec } });
}

export const deployment = (name: string, podSpec: object, spec: object = {}) =>
  workload('Deployment', name, podSpec, spec);
export const pod = (name: string, spec: object) => object('v1', 'Pod', name, { spec });
export const configMap = (name: string, data: object) => object('v1', 'ConfigMap', name, { data });
export const secret = (name: string, stringData: object) => object('v1', 'Secret', name, { stringData });

export function service(name: string, app: string, targetPort: number | string = 8080, spec: object = {}) {
  return object('v1', 'Service', name, { spec: { selector: { app }, ports: [{ port: 80, targetPort }], ...spec } });
}

export function ingress(name: string, backend: string, number = 80, spec: object = {}) {
  const paths = [{ path: '/', pathType: 'Prefix', backend: { service: { name: backend, port: { number } } } }];
  return object('networking.k8s.io/v1', 'Ingress', name, { spec: { rules: [{ http: { paths } }], ...spec } });
}

export const jobSpec = (podSpec: object, spec: object = {}) => ({
  backoffLimit: 0,
  template: { spec: { restartPolicy: 'Never', ...podSpec } },
  ...spec,
});

export const fromKey = (name: string, field: string, source: string, key: string, more: object = {}) => ({
  name,
  valueFrom: { [field]: { name: source, key, ...more } },
});

export function definition(group: string, kind: string, annotations = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const version = {
    name: 'v1',
    served: true,
    storage: true,
    schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
  };
  const spec = { group, scope: 'Namespaced', names: { kind, plural }, versions: [version] };
  return object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${plural}.${group}`, { spec }, { annotations });
}
