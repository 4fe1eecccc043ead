import type { Redactor } from '@bowline/kit';
import { SECRETS, type Pod, type Secret } from '../api/builtin.ts';
import type { Cluster } from '../clusters/cluster.ts';
import { containersOf } from '../workloads/pods.ts';
import { Masker } from './mask.ts';

const MOST_SECRETS = 32;
const LONGEST_VALUE = 16 * 1024;
/** A line of a secret file is worth hiding by itself only if it is long enough to be the secret part. */
const SHORTEST_LINE = 16;

function secretNamesOf(pod: Pod): string[] {
  const fromContainers = containersOf(pod).flatMap(({ env = [], envFrom = [] }) => [
    ...env.map(({ valueFrom }) => valueFrom?.secretKeyRef?.name),
    ...envFrom.map(({ secretRef }) => secretRef?.name),
  ]);
  const fromVolumes = (pod.spec?.volumes ?? []).flatMap(({ secret, projected }) => [
    secret?.secretName,
    ...(projected?.sources ?? []).map((source) => source.secret?.name),
  ]);
  return [...new Set([...fromContainers, ...fromVolumes])].filter((name) => name !== undefined);
}

/**
 * A redactor for what a pod prints. A password has no shape, so it is told the values of the Secrets that the pod was
 * given, as far as RBAC and the scope let us read them.
 */
export function redactorForPod(cluster: Cluster, pod: Pod, redactor: Redactor): Promise<Redactor> {
  const read = (name: string) =>
    cluster.find({ resource: SECRETS, namespace: pod.metadata.namespace, name }).catch(() => undefined);
  return redactorKnowing(pod, read, redactor);
}

export async function redactorKnowing(
  pod: Pod,
  read: (name: string) => Promise<Pick<Secret, 'data'> | undefined>,
  redactor: Redactor,
): Promise<Redactor> {
  const secrets = await Promise.all(secretNamesOf(pod).slice(0, MOST_SECRETS).map(read));
  const values = secrets
    .flatMap((secret) => Object.values(secret?.data ?? {}))
    .map((data) => Buffer.from(data, 'base64').toString());
  const short = values.filter((value) => value.length <= LONGEST_VALUE);
  const lines = short.flatMap((value) => value.split('\n').filter((line) => line.trim().length >= SHORTEST_LINE));
  const masker = new Masker(redactor);
  masker.mask(containersOf(pod));
  return redactor.knowing([...short, ...lines.filter((line) => !line.startsWith('-----')), ...masker.hidden]);
}
