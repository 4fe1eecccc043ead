// Chooses the Prometheus for a namespace or a cluster, and remembers the choice for a while.
import { ConfigError, messageOf, untilAborted } from '@bowline/kit';
import { TooLargeError } from '@bowline/kit/http';
import { equals, oneOf, Prometheus, PrometheusError, type Labels, type Matcher } from '@bowline/kit/metrics';
import type { Cluster } from '../cluster.ts';
import type { Link } from '../links.ts';
import { allowsNamespace } from '../scope.ts';
import { clusterWith, knowsPods, samplePods, watchedClusters } from './known-pods.ts';
import { inNamespace } from './queries.ts';
import { discoverServices, isMonitoringNamespace, parseAddress, type ServiceAddress } from './services.ts';
import { byUrl, throughProxy } from './transports.ts';

const KEEP_CHOICE_MS = 5 * 60_000;
const KEEP_ABSENCE_MS = 15_000;
const MOST_REMEMBERED = 500;
const MOST_COMPARED_NAMESPACES = 20;
/** For a candidate's first answer, if another is next in line. */
const SHORT_PING_MS = 3000;
const LONG_PING_MS = 15_000;
const MAX_PING_BYTES = 1024 * 1024;

export interface FoundPrometheus {
  client: Prometheus;
  /** "Prometheus at monitoring/prometheus:web" */
  name: string;
  /** For every query: they pick this cluster's series, where it holds several clusters. */
  matchers: Matcher[];
  /** False if it has no container metrics of this cluster's pods. */
  hasPods: boolean;
}

/** There is none to ask, or none is wanted. Any other error is about one that is there. */
export class NoPrometheus extends Error {}

/** It answers, and is not this cluster's, or cannot show that it is. */
class NotOurs extends Error {}

/** Of all failures, this one tells the user best what to do. */
class WantsLogin extends Error {}

/** For a caller that will not wait long for a Prometheus that is silent. */
export interface Progress {
  /** The first request is on its way to one. */
  onAsking(): void;
  onAnswer(): void;
}

interface Candidate {
  client: Prometheus;
  name: string;
  origin: 'url' | 'named service' | 'trusted service' | 'any service';
  /** The namespace of its Service. */
  home?: string;
}

interface Memory {
  byUrl?: Prometheus;
  choices: Map<string | undefined, { until: number; choice: FoundPrometheus | NoPrometheus }>;
}

/** A link is one context with one credential, so no choice passes to another cluster or user. */
const memories = new WeakMap<Link, Memory>();

function memoryOf({ link }: Cluster): Memory {
  const memory = memories.get(link) ?? { choices: new Map() };
  memories.set(link, memory);
  return memory;
}

function serviceCandidate(cluster: Cluster, address: ServiceAddress, origin: Candidate['origin']): Candidate {
  const mayBeShown = origin === 'named service' || allowsNamespace(cluster.config.scope, address.namespace);
  const name = mayBeShown ? `Prometheus at ${address.namespace}/${address.target}` : "the cluster's Prometheus";
  return {
    client: new Prometheus(throughProxy(cluster.link.connection, address)),
    name,
    origin,
    home: address.namespace,
  };
}

/** It quotes nothing that the Service said, since anyone may have made that Service. */
function whyNot({ name, origin }: Candidate, error: unknown): Error {
  if (error instanceof NotOurs || error instanceof ConfigError) return error;
  if (error instanceof TooLargeError)
    return new Error(`${name} has too many pods to compare with this cluster's: name it in k8s.prometheus`);
  if (!(error instanceof PrometheusError))
    return new Error(`${name} gave no usable answer${origin === 'url' ? `: ${messageOf(error)}` : ' in time'}`);
  const { status } = error;
  if (status === 403 && origin !== 'url') return new Error(`forbidden: ${name} takes get on services/proxy`);
  if (status === 401 || status === 403)
    return new WantsLogin(`${name} wants a login, which takes url and headers_env in k8s.prometheus`);
  if (status >= 500) return new Error(`${name} is not available: HTTP ${status}`);
  return new Error(`${name} does not answer as a Prometheus does: HTTP ${status}`);
}

/** What `k8s.prometheus.labels` says of this cluster's series. */
function givenLabels({ config: { prometheus } }: Cluster, { origin }: Candidate): Labels {
  const isConfigured = origin === 'url' || origin === 'named service';
  return (isConfigured && prometheus && prometheus.labels) || {};
}

const matchersOf = (labels: Labels): Matcher[] => Object.entries(labels).map(([label, value]) => equals(label, value));

/** Compares the pods of a namespace, or of the whole cluster, with those that the candidate has. */
async function compare(cluster: Cluster, candidate: Candidate, namespace: string | undefined) {
  const { client, origin, home } = candidate;
  const sampled = await samplePods(cluster, namespace);
  if (origin === 'any service') {
    // Anyone could have made it, so it is told no name. That it knows the pods beside it proves nothing.
    const pods = sampled.filter(({ metadata }) => metadata.namespace !== home);
    const watched = await watchedClusters(client, [], cluster.signal);
    const likeliest = clusterWith(pods, watched);
    return { pods, watched, ours: likeliest && knowsPods(likeliest, pods) ? likeliest : undefined };
  }
  const namespaces = [...new Set(sampled.map(({ metadata }) => metadata.namespace ?? ''))].slice(
    0,
    MOST_COMPARED_NAMESPACES,
  );
  const place = namespaces.length > 0 ? [oneOf('namespace', namespaces)] : inNamespace(namespace);
  const matchers = [...matchersOf(givenLabels(cluster, candidate)), ...place];
  const watched = await watchedClusters(client, matchers, cluster.signal);
  return { pods: sampled, watched, ours: clusterWith(sampled, watched) };
}

/** Finds out whether a candidate that answers watches this cluster, and under which labels. */
async function examine(
  cluster: Cluster,
  candidate: Candidate,
  namespace: string | undefined,
): Promise<FoundPrometheus> {
  const { client, name, origin } = candidate;
  const { pods, watched, ours: byNamespace } = await compare(cluster, candidate, namespace);
  // In an incident the namespace's pods may all be new, or all be down. Then the other namespaces have to tell.
  const isInDoubt = !byNamespace && watched.length > 0 && namespace !== undefined;
  const ofCluster = isInDoubt ? await compare(cluster, candidate, undefined) : undefined;
  const ours = byNamespace ?? ofCluster?.ours;
  const hasCompared = pods.length + (ofCluster?.pods.length ?? 0) > 0;

  if (!ours && origin === 'any service')
    throw new NotOurs(`${name} was not used: anyone can make such a Service, and it does not know these pods`);
  if (!ours && Math.max(watched.length, ofCluster?.watched.length ?? 0) > 1)
    throw new NotOurs(`${name} holds several clusters: name it in k8s.prometheus, with this cluster's labels`);
  if (!ours && origin === 'url' && watched.length > 0 && hasCompared)
    throw new NotOurs(`${name} has none of these pods, and may watch another cluster`);
  const matchers = matchersOf({ ...ours?.labels, ...givenLabels(cluster, candidate) });
  return { client, name, matchers, hasPods: ours !== undefined };
}

/** Gives the first candidate that has the pods, or else the first that answers. */
async function choose(
  cluster: Cluster,
  candidates: readonly Candidate[],
  namespace: string | undefined,
  progress: Progress,
): Promise<FoundPrometheus> {
  const settled = <Value>(work: Promise<Value>) => work.catch((error: unknown) => ({ error }));
  if (candidates.length > 0) progress.onAsking();
  // All are pinged at once, so that those that hang cost one wait between them.
  const pings = candidates.map(async ({ client }, index) => {
    const limit = AbortSignal.timeout(index < candidates.length - 1 ? SHORT_PING_MS : LONG_PING_MS);
    const signal = AbortSignal.any([cluster.signal, limit]);
    return settled(client.scan('1', undefined, signal, () => {}, MAX_PING_BYTES).then(() => progress.onAnswer()));
  });
  let fallback: FoundPrometheus | undefined;
  const failures: Error[] = [];
  for (const [index, candidate] of candidates.entries()) {
    const failedPing = await pings[index];
    const outcome = failedPing || (await settled(examine(cluster, candidate, namespace)));
    if ('error' in outcome) failures.push(whyNot(candidate, outcome.error));
    else if (outcome.hasPods) return outcome;
    else fallback ??= outcome;
  }
  if (fallback) return fallback;
  const failure = failures.find((one) => one instanceof WantsLogin) ?? failures[0];
  throw failure ?? new NoPrometheus('no Prometheus was found');
}

async function discover(cluster: Cluster, namespace: string | undefined, progress: Progress) {
  const { addresses, isPartial } = await discoverServices(cluster, namespace);
  if (addresses.length === 0 && isPartial)
    throw new NoPrometheus('no Prometheus was found, and not all Services may be listed');
  const candidates = addresses.map((address) => {
    // Whoever can make a Service in the namespace that is asked about also writes the logs that are read there.
    const isTrusted = isMonitoringNamespace(address.namespace) || address.namespace === namespace;
    return serviceCandidate(cluster, address, isTrusted ? 'trusted service' : 'any service');
  });
  return choose(cluster, candidates, namespace, progress);
}

async function search(cluster: Cluster, namespace: string | undefined, progress: Progress): Promise<FoundPrometheus> {
  const { prometheus: settings = {} } = cluster.config;
  if (settings === false) throw new NoPrometheus('k8s.prometheus is false');
  if (settings.service !== undefined) {
    const named = serviceCandidate(cluster, parseAddress(settings.service), 'named service');
    return choose(cluster, [named], namespace, progress);
  }
  if (settings.url === undefined) return discover(cluster, namespace, progress);

  const memory = memoryOf(cluster);
  memory.byUrl ??= new Prometheus(byUrl(settings.url, settings, cluster.link.env));
  const name = `Prometheus at ${new URL(settings.url).host}`;
  try {
    return await choose(cluster, [{ client: memory.byUrl, name, origin: 'url' }], namespace, progress);
  } catch (error) {
    // One URL serves all contexts, and another context's cluster may have a Prometheus of its own.
    if (!(error instanceof NotOurs)) throw error;
    return discover(cluster, namespace, progress).catch(() => Promise.reject(error));
  }
}

/** For a namespace or, with none, for the whole cluster. */
export async function findPrometheus(
  cluster: Cluster,
  namespace: string | undefined,
  progress: Progress = { onAsking() {}, onAnswer() {} },
): Promise<FoundPrometheus> {
  const { choices } = memoryOf(cluster);
  const kept = choices.get(namespace);
  if (kept && kept.until > performance.now()) {
    if (kept.choice instanceof NoPrometheus) throw kept.choice;
    progress.onAsking();
    return kept.choice;
  }
  if (choices.size >= MOST_REMEMBERED) choices.clear();
  try {
    const choice = await untilAborted(search(cluster, namespace, progress), cluster.signal);
    if (choice.hasPods) choices.set(namespace, { choice, until: performance.now() + KEEP_CHOICE_MS });
    return choice;
  } catch (error) {
    if (error instanceof NoPrometheus)
      choices.set(namespace, { choice: error, until: performance.now() + KEEP_ABSENCE_MS });
    throw error;
  }
}

/** After a query has failed, so that the next call looks again. */
export function forgetPrometheus(cluster: Cluster): void {
  memoryOf(cluster).choices.clear();
}
