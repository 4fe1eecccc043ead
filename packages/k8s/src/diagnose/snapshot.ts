import { messageOf, oneLine, RefusedError, shorten, type Redactor } from '@bowline/kit';
import { EVENTS, type Event, type Pod } from '../objects/kinds.ts';
import { hasStatus } from '../cluster/api/errors.ts';
import type { Resource } from '../objects/resource.ts';
import { lastSeenOf } from '../cluster/events/merge.ts';
import type { PodMask } from '../cluster/masking/pod-secrets.ts';
import type { RememberedChange } from '../objects/history/remembered-change.ts';
import type { KubeObject } from '../objects/object.ts';
import type { KnownObjects } from '../relations/known-objects.ts';
import { byName, lookUpBy } from '../relations/look-up.ts';
import { keyOf, refOf } from '../objects/object-ref.ts';
import type { Gap, ObjectRef } from './finding.ts';
import { lastLines, LogBudget } from './sources/log-budget.ts';
import type { Metrics } from './sources/metrics-data.ts';
import { NotHeld, type LogPart, type Narrowing, type ReadLog, type Source } from './sources/source.ts';

export const MINUTE = 60;
export const HOUR = 3600;
const STRETCH_BYTES = 128 * 1024;

const byNamespace = lookUpBy<KubeObject>(({ metadata }) => [metadata.namespace ?? '']);
const bySubject = lookUpBy<Event>(({ involvedObject: { kind = '', namespace, name = '' } }) => [
  keyOf({ kind, namespace, name }),
]);

export interface Failure extends Gap {
  error: unknown;
  /** Nothing is broken: the source may not read this, or does not have it. */
  isExpected: boolean;
}

function failureOf(what: string, error: unknown): Failure {
  if (error instanceof RefusedError) return { what, why: 'outside k8s.scope', error, isExpected: true };
  if (hasStatus(error, 403)) return { what, why: 'forbidden', error, isExpected: true };
  const why = shorten(oneLine(messageOf(error)), 160);
  return { what, why, error, isExpected: error instanceof NotHeld };
}

/**
 * What the rules see. Every question is answered at once, with undefined for "not known". A question that was not
 * asked before is noted, and `load` reads the answers; so the rules stay pure, and only what they follow is read.
 */
export class Snapshot implements KnownObjects {
  /** Undefined for the whole cluster. */
  readonly namespace: string | undefined;
  readonly now: number;
  readonly failures = new Map<string, Failure>();
  readonly maskingCaveats = new Set<string>();
  /** Of all pods whose output was read. A server may print what its client sent it. */
  readonly secretValues = new Set<string>();
  /** The logs that `recentLog` has given. */
  readonly recentLogs = new Map<string, { pod: Pod; log: ReadLog }>();
  /** Set once Prometheus has answered, after which the rules run again. */
  metrics: Metrics | undefined;
  readonly #logBudget = new LogBudget();
  /** The object that the caller named. Rules report on it sooner than on an object that a survey only comes across. */
  readonly #named: string | undefined;
  readonly #source: Source;
  readonly #answers = new Map<string, unknown>();
  readonly #masks = new Map<string, Promise<PodMask>>();
  #wanted: (() => Promise<unknown>)[] = [];

  constructor(source: Source, namespace: string | undefined, named?: ObjectRef) {
    this.#source = source;
    this.#named = named && keyOf(named);
    this.namespace = namespace;
    this.now = source.now;
  }

  /** False if there was nothing to read. */
  async load(): Promise<boolean> {
    const wanted = this.#wanted;
    this.#wanted = [];
    await Promise.all(wanted.map((read) => read()));
    return wanted.length > 0;
  }

  /** Whether this time lies at least so many seconds back. False for a time that is not known. */
  hasLasted(since: string | undefined, seconds: number): boolean {
    return this.now - Date.parse(since ?? '') >= seconds * 1000;
  }

  isRecent(time: string | undefined, seconds: number): boolean {
    return this.now - Date.parse(time ?? '') < seconds * 1000;
  }

  isNamed(object: KubeObject): boolean {
    return this.#named !== undefined && keyOf(refOf(object)) === this.#named;
  }

  suspects() {
    return this.#ask('suspects', 'pods', (source) => source.suspects(this.namespace));
  }

  /** In the namespace that is diagnosed, or in all. */
  all<Type>(resource: Resource<Type>, narrowing?: Narrowing, what?: string): Type[] | undefined {
    return this.list(resource, resource.namespaced ? this.namespace : undefined, narrowing, what);
  }

  list<Type>(
    resource: Resource<Type>,
    namespace: string | undefined,
    narrowing?: Narrowing,
    what = this.#describe(resource, namespace),
  ) {
    const key = `list ${resource.plural}.${resource.group} ${namespace} ${narrowing ? JSON.stringify(narrowing) : ''}`;
    return this.#ask(key, what, (source) => source.list({ resource, namespace }, narrowing));
  }

  /** For the kinds that are surveyed anyway, so that it costs no further read. */
  within<Type extends KubeObject>(resource: Resource<Type>, namespace: string | undefined): Type[] | undefined {
    if (this.namespace !== undefined) return this.list(resource, namespace);
    const all = this.all(resource);
    if (namespace === undefined && resource.namespaced) return all;
    const found = all && byNamespace(all, namespace ?? '');
    // A dump may have a kind for some namespaces only.
    return found?.length === 0 && !this.#source.holds(resource, namespace) ? this.list(resource, namespace) : found;
  }

  /** One of `within`, by name. Null if there is none. */
  among<Type extends KubeObject>(resource: Resource<Type>, namespace: string | undefined, name: string) {
    const objects = this.within(resource, namespace);
    return objects && (byName(objects, name)[0] ?? null);
  }

  /** Null if there is none. */
  find<Type>(resource: Resource<Type>, namespace: string | undefined, name: string): Type | null | undefined {
    const key = `find ${resource.plural}.${resource.group} ${namespace} ${name}`;
    return this.#ask(key, this.#describe(resource, namespace), (source) => source.find({ resource, namespace, name }));
  }

  names(resource: Resource, namespace: string | undefined): string[] | undefined {
    const key = `names ${resource.plural} ${namespace}`;
    return this.#ask(key, resource.plural, (source) => source.names({ resource, namespace }));
  }

  /** What `k8s.history` has kept of a namespace, and of the cluster as a whole. Newest first. */
  remembered(namespace = ''): RememberedChange[] | undefined {
    const read = this.#source.remembered;
    return read && this.#ask(`history ${namespace}`, 'old values', () => read(namespace));
  }

  warnings(): Event[] | undefined {
    return this.all(EVENTS, { fields: { type: 'Warning' } });
  }

  /** The latest first, and none of an earlier object of the same name. */
  warningsAbout(object: KubeObject): Event[] {
    return bySubject(this.warnings(), keyOf(refOf(object)))
      .filter(({ involvedObject }) => [object.metadata.uid, undefined].includes(involvedObject.uid))
      .sort((a, b) => Date.parse(lastSeenOf(b)) - Date.parse(lastSeenOf(a)));
  }

  /** For text of the pod's that is about to be shown. The answer then says where masking was not certain. */
  redactorFor(pod: Pod): Redactor | undefined {
    const mask = this.#maskFor(pod);
    for (const caveat of mask?.caveats ?? []) this.maskingCaveats.add(caveat);
    return mask?.redactor;
  }

  log(pod: Pod, container: string, isOfEndedRun: boolean): string[] | undefined {
    // This notes where its masking is not certain.
    this.redactorFor(pod);
    const key = `log ${keyOf(refOf(pod))} ${container}`;
    return this.#askOfLog(key, pod, (source, redactor) => source.log(pod, container, isOfEndedRun, redactor));
  }

  /** The last lines of a running container's log. A log is read once, whatever `lines` is later. */
  recentLog(pod: Pod, container: string, lines: number): ReadLog | undefined {
    const key = `recent log ${keyOf(refOf(pod))} ${container}`;
    const log = this.#summarize(key, pod, container, lastLines(lines));
    if (log) this.recentLogs.set(key, { pod, log });
    return log;
  }

  /** A short stretch of a running container's log, from this time on. */
  logFrom(pod: Pod, container: string, from: number): ReadLog | undefined {
    const key = `log from ${from} ${keyOf(refOf(pod))} ${container}`;
    return this.#summarize(key, pod, container, { from, maxBytes: STRETCH_BYTES });
  }

  #summarize(key: string, pod: Pod, container: string, part: LogPart): ReadLog | undefined {
    return this.#askOfLog(key, pod, (source, redactor) =>
      this.#logBudget.read(part, (allowed) => source.summarize(pod, container, allowed, redactor)),
    );
  }

  /** Reads the pod's Secrets and then its log, in one load. If the first fails, the log stays unknown. */
  #askOfLog<Answer>(key: string, pod: Pod, read: (source: Source, redactor: Redactor) => Promise<Answer>) {
    this.#maskFor(pod);
    return this.#ask(key, 'logs', async (source) => {
      const mask = await this.#readMask(pod).catch(() => undefined);
      return mask && read(source, mask.redactor);
    });
  }

  /** For a read that fails. That of another namespace says nothing about the one that is diagnosed. */
  #describe({ plural, namespaced }: Resource, namespace: string | undefined): string {
    const isElsewhere = namespaced && this.namespace !== undefined && namespace !== this.namespace;
    return isElsewhere ? `${plural} in ${namespace ?? 'other namespaces'}` : plural;
  }

  #maskFor(pod: Pod): PodMask | undefined {
    return this.#ask(`mask ${keyOf(refOf(pod))}`, 'evidence', async () => {
      const mask = await this.#readMask(pod);
      for (const value of mask.values ?? []) this.secretValues.add(value);
      return mask;
    });
  }

  #readMask(pod: Pod): Promise<PodMask> {
    const key = keyOf(refOf(pod));
    const mask = this.#masks.get(key) ?? this.#source.maskFor(pod);
    this.#masks.set(key, mask);
    return mask;
  }

  #ask<Answer>(key: string, what: string, read: (source: Source) => Promise<Answer>): Answer | undefined {
    if (this.#answers.has(key)) return this.#answers.get(key) as Answer | undefined;
    this.#answers.set(key, undefined);
    this.#wanted.push(() =>
      read(this.#source).then(
        (answer) => this.#answers.set(key, answer),
        (error: unknown) => this.failures.set(what, failureOf(what, error)),
      ),
    );
    return undefined;
  }
}
