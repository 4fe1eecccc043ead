import type { Redactor } from '@bowline/kit';
import { EVENTS, isA, PODS, SECRETS, type Event, type Pod, type Secret } from '../api/builtin.ts';
import type { Ref } from '../api/urls.ts';
import type { Cluster } from '../clusters/cluster.ts';
import { fieldOf } from '../objects/json.ts';
import type { KubeObject } from '../objects/object.ts';
import { containersOf, statusesOf } from '../workloads/pods.ts';
import { Masker } from './mask.ts';

/** Of pods, and of Secrets. */
const MOST_READ = 64;
const LONGEST_VALUE = 16 * 1024;
/** A line of a secret file is worth hiding by itself only if it is long enough to be the secret part. */
const SHORTEST_LINE = 16;
/** The kubelet's reasons for events that hold the output of a probe or a hook. */
const QUOTING_REASON = /^(?:Unhealthy|ProbeWarning|FailedP(?:ostStart|reStop)Hook)$/;

async function readEach<Type>(cluster: Cluster, refs: readonly Ref<Type>[]): Promise<Type[]> {
  const distinct = [...new Map(refs.map((ref) => [`${ref.namespace}/${ref.name}`, ref])).values()];
  const found = await Promise.all(distinct.slice(0, MOST_READ).map((ref) => cluster.find(ref).catch(() => undefined)));
  return found.filter((object) => object !== undefined);
}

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

async function secretsGivenTo(cluster: Cluster, pods: readonly Pod[], redactor: Redactor): Promise<Redactor> {
  const refs = pods.flatMap((pod) =>
    secretNamesOf(pod).map((name) => ({ resource: SECRETS, namespace: pod.metadata.namespace, name })),
  );
  return knowing(pods, await readEach(cluster, refs), redactor);
}

/** As `redactorForPod`, with Secrets that come from elsewhere, such as a dump. */
export async function redactorKnowing(
  pod: Pod,
  read: (name: string) => Promise<Pick<Secret, 'data'> | undefined>,
  redactor: Redactor,
): Promise<Redactor> {
  return knowing([pod], await Promise.all(secretNamesOf(pod).slice(0, MOST_READ).map(read)), redactor);
}

function knowing(
  pods: readonly Pod[],
  secrets: readonly (Pick<Secret, 'data'> | undefined)[],
  redactor: Redactor,
): Redactor {
  const values = secrets
    .flatMap((secret) => Object.values(secret?.data ?? {}))
    .map((data) => Buffer.from(data, 'base64').toString());
  const short = values.filter((value) => value.length <= LONGEST_VALUE);
  const lines = short.flatMap((value) => value.split('\n').filter((line) => line.trim().length >= SHORTEST_LINE));
  const masker = new Masker(redactor);
  masker.mask(pods.map(containersOf));
  return redactor.knowing([...short, ...lines.filter((line) => !line.startsWith('-----')), ...masker.hidden]);
}

/**
 * A redactor for what a pod prints. A password has no shape, so it is told the values of the Secrets that the pod was
 * given, as far as RBAC and the scope let us read them.
 */
export function redactorForPod(cluster: Cluster, pod: Pod, redactor: Redactor): Promise<Redactor> {
  return secretsGivenTo(cluster, [pod], redactor);
}

type Quoting = Pick<Event, 'reason' | 'involvedObject'>;

/** The pod whose output an event may quote. */
export function podQuotedBy({ reason = '', involvedObject: { kind, name, namespace } }: Quoting): Ref<Pod> | undefined {
  return kind === PODS.kind && name && QUOTING_REASON.test(reason) ? { resource: PODS, namespace, name } : undefined;
}

export async function redactorForPods(
  cluster: Cluster,
  pods: readonly Ref<Pod>[],
  redactor: Redactor,
): Promise<Redactor> {
  return pods.length === 0 ? redactor : secretsGivenTo(cluster, await readEach(cluster, pods), redactor);
}

/** For objects that may quote a container: a pod's status has its last words, and an event a probe's output. */
export async function redactorForObjects(
  cluster: Cluster,
  objects: readonly KubeObject[],
  redactor: Redactor,
): Promise<Redactor> {
  const hasLastWords = (pod: Pod): boolean =>
    statusesOf(pod).some(
      ({ state, lastState }) => state?.terminated?.message ?? lastState?.terminated?.message ?? state?.waiting?.message,
    );
  const pods = objects.filter((object): object is Pod => isA(PODS, object) && hasLastWords(object));
  if (pods.length > 0) return secretsGivenTo(cluster, pods, redactor);
  const quoted = objects.flatMap((object) => (object.kind === EVENTS.kind && podQuotedBy(asCoreEvent(object))) || []);
  return redactorForPods(cluster, quoted, redactor);
}

/** The same event is served in `events.k8s.io` too, under other field names. */
function asCoreEvent(event: KubeObject): Quoting {
  return { involvedObject: fieldOf(event, 'regarding') ?? {}, ...event };
}
