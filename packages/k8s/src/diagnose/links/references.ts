import type { KeyToPath, PodSpec } from 'kubernetes-types/core/v1.d.ts';

/** A ConfigMap or Secret, or a key of one, without which a pod does not start. */
export interface Reference {
  kind: 'ConfigMap' | 'Secret';
  name: string;
  key?: string;
  /** "variable PORT", "volume settings" */
  use: string;
  /** Set for a variable: where it is, and under which field it names its source. */
  variable?: { container: string; name: string; field: string };
}

interface Named {
  name?: string | undefined;
  optional?: boolean | undefined;
  key?: string;
  items?: KeyToPath[];
}

function required(kind: Reference['kind'], source: Named | undefined, use: string, variable?: Reference['variable']) {
  if (!source?.name || source.optional) return [];
  const { name, key, items = [] } = source;
  const keys = items.length > 0 ? items.map((item) => item.key) : [key];
  return keys.map((wanted): Reference => ({ kind, name, key: wanted, use, variable }));
}

export function referencesOf({ initContainers = [], containers, volumes = [] }: PodSpec): Reference[] {
  const all = [...initContainers, ...containers];
  // The kubelet leaves out a volume that no container mounts.
  const mounted = volumes.filter(({ name }) =>
    all.some((one) => one.volumeMounts?.some((mount) => mount.name === name)),
  );
  return [
    ...mounted.flatMap(({ name, configMap, secret, projected }) =>
      [{ configMap, secret: secret && { ...secret, name: secret.secretName } }, ...(projected?.sources ?? [])].flatMap(
        (source) => [
          ...required('ConfigMap', source.configMap, `volume ${name}`),
          ...required('Secret', source.secret, `volume ${name}`),
        ],
      ),
    ),
    ...all.flatMap(({ name: container, env = [], envFrom = [] }) => [
      ...envFrom.flatMap(({ configMapRef, secretRef }) => [
        ...required('ConfigMap', configMapRef, 'envFrom'),
        ...required('Secret', secretRef, 'envFrom'),
      ]),
      ...env.flatMap(({ name, valueFrom }) => [
        ...required('ConfigMap', valueFrom?.configMapKeyRef, `variable ${name}`, {
          container,
          name,
          field: 'configMapKeyRef',
        }),
        ...required('Secret', valueFrom?.secretKeyRef, `variable ${name}`, { container, name, field: 'secretKeyRef' }),
      ]),
    ]),
  ];
}
