// Decides what is watched in one context, and keeps those watches going.
import { setMaxListeners } from 'node:events';
import { mapInParallel, withDeadline } from '@bowline/kit';
import { DAEMON_SETS, DEPLOYMENTS, NAMESPACES, STATEFUL_SETS } from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { fullNameOf, isSameResource, type Resource } from '../../objects/resource.ts';
import { hasStatus } from '../api/errors.ts';
import type { Cluster } from '../cluster.ts';
import { configurationKinds } from '../configuration-kinds.ts';
import { allowsKind } from '../scope.ts';
import { Follower, type Listener } from './follow.ts';
import { Recorder } from './recorder.ts';
import { HEARTBEAT_MS, wantsNamespace, type Watch } from './run.ts';
import type { HistoryStore } from './store.ts';

/** Each takes a connection for each kind. */
const MOST_SINGLE_NAMESPACES = 20;
/** New kinds and new permissions are noticed within this time. */
const PLAN_AGAIN_MS = 5 * 60_000;
const PLAN_SECONDS = 60;

const isGlob = (name: string): boolean => /[*?]/.test(name);

async function kindsToWatch(cluster: Cluster): Promise<Resource<KubeObject>[]> {
  const { scope, history } = cluster.config;
  const catalogue = await cluster.catalogue(PLAN_AGAIN_MS);
  const kinds: Resource<KubeObject>[] = [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS, ...configurationKinds(catalogue)];
  // Who names namespaces to watch wants only those. The watch of Namespaces tells when a glob matches a new one.
  const isWanted = (kind: Resource): boolean =>
    kind.namespaced || !history.namespaces || (isSameResource(kind, NAMESPACES) && history.namespaces.some(isGlob));
  return kinds.filter((kind) => isWanted(kind) && allowsKind(scope, catalogue, kind));
}

/** Those that are wanted, for where each is watched by itself. The default namespace comes first. */
async function namespacesToWatch(cluster: Cluster, globLists: string[][]): Promise<string[]> {
  const named = globLists.flat().filter((name) => !isGlob(name));
  const isAllNamed = globLists.some((globs) => !globs.some(isGlob));
  const ifForbidden = (error: unknown): KubeObject[] => {
    if (hasStatus(error, 403)) return [];
    throw error;
  };
  const listed = isAllNamed ? [] : await cluster.beyondScope().list({ resource: NAMESPACES }).catch(ifForbidden);
  const names = new Set([cluster.defaultNamespace, ...named, ...listed.map(({ metadata }) => metadata.name)]);
  return [...names].filter((name) => wantsNamespace({ namespaces: globLists }, name));
}

export class Watcher {
  readonly store: HistoryStore;
  /** Whether every kind has been tried once. */
  isReady = false;
  readonly #open: (signal: AbortSignal) => Promise<Cluster>;
  readonly #closing = new AbortController();
  /** The watches that are going on, each with what ends it. */
  readonly #running = new Map<Watch, AbortController>();
  readonly #timers: NodeJS.Timeout[] = [];
  #planning: Promise<unknown> = Promise.resolve();
  #isPlanWaiting = false;

  constructor(store: HistoryStore, open: (signal: AbortSignal) => Promise<Cluster>) {
    this.store = store;
    this.#open = open;
    setMaxListeners(0, this.#closing.signal);
  }

  /** Returns when every kind has been tried once. If it throws, it may be called again. */
  async start(): Promise<void> {
    await this.#plan();
    if (this.#closing.signal.aborted) return;
    this.#forgetUnwatched();
    await this.store.save();
    this.isReady = true;
    this.#timers.push(setInterval(() => void this.store.save(), HEARTBEAT_MS).unref());
    this.#timers.push(setInterval(() => this.#planAgain(), PLAN_AGAIN_MS).unref());
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const timer of this.#timers) clearInterval(timer);
    for (const ending of this.#running.values()) ending.abort();
    this.store.run.isClosed = true;
    if (this.isReady) await this.store.save();
  }

  /** After the plan that is under way. One that fails leaves the watches as they are. */
  #planAgain(): void {
    if (this.#isPlanWaiting) return;
    this.#isPlanWaiting = true;
    this.#planning = this.#planning.then(() => {
      this.#isPlanWaiting = false;
      return this.#plan().catch(() => {});
    });
  }

  async #plan(): Promise<void> {
    const { namespaces: globLists } = this.store.run;
    const { cluster, kinds, namespaces } = await withDeadline(PLAN_SECONDS, this.#closing.signal, async (signal) => {
      const opened = await this.#open(signal);
      return {
        cluster: opened,
        kinds: await kindsToWatch(opened),
        namespaces: await namespacesToWatch(opened, globLists),
      };
    });
    const singles = namespaces.slice(0, MOST_SINGLE_NAMESPACES);
    // A few chosen namespaces are watched one by one, so that nothing beyond them is even read.
    const isFew = globLists.length > 0 && namespaces.length === singles.length;
    await mapInParallel(kinds, async (kind) => {
      const triesWide = !kind.namespaced || !isFew || this.#find(kind, undefined) !== undefined;
      const worksWide = triesWide && (await this.#follow(cluster, kind, undefined));
      const wanted = worksWide || !kind.namespaced ? [] : singles;
      this.#stopAllBut(kind, wanted);
      for (const namespace of wanted) await this.#follow(cluster, kind, namespace);
    });
  }

  #find(resource: Resource, namespace: string | undefined): Watch | undefined {
    return this.store.run.watches.find((watch) => watch.kind === fullNameOf(resource) && watch.namespace === namespace);
  }

  /** Ends the watches of single namespaces that are gone, or that a watch of the whole cluster now covers. */
  #stopAllBut(resource: Resource, namespaces: readonly string[]): void {
    for (const [watch, ending] of this.#running) {
      const { kind, namespace } = watch;
      if (kind !== fullNameOf(resource) || namespace === undefined || namespaces.includes(namespace)) continue;
      ending.abort();
      this.store.run.watches = this.store.run.watches.filter((other) => other !== watch);
    }
  }

  /** Starts the watch, unless it is going on. Waits for its first outcome, and gives false if that is a refusal. */
  #follow(cluster: Cluster, resource: Resource<KubeObject>, namespace: string | undefined): Promise<boolean> {
    const known = this.#find(resource, namespace);
    if (this.#closing.signal.aborted || (known && this.#running.has(known))) return Promise.resolve(true);
    const watch = known ?? { kind: fullNameOf(resource), namespaced: resource.namespaced, namespace, spans: [] };
    if (!known) this.store.run.watches.push(watch);
    const ending = new AbortController();
    this.#running.set(watch, ending);
    watch.refusal = undefined;

    const recorder = new Recorder(this.store, resource, watch, cluster.link.redactor);
    return new Promise((resolve) => {
      const listener: Listener = {
        onPage: (objects, isFirst) => recorder.onPage(objects, isFirst),
        onListed: () => recorder.onListed(),
        onWatching: () => {
          recorder.onWatching();
          resolve(true);
        },
        onEvent: (event) => {
          recorder.onEvent(event);
          const mayBeWanted = isSameResource(resource, NAMESPACES) && this.store.run.namespaces.length > 0;
          if (mayBeWanted && event && wantsNamespace(this.store.run, event.object.metadata.name)) this.#planAgain();
        },
        onLost: (why) => {
          recorder.onLost(why);
          resolve(true);
        },
      };
      const onRefusal = (error: unknown): void => {
        watch.refusal = hasStatus(error, 403) ? 'forbidden' : 'not served';
        recorder.onLost(`the watch was ${watch.refusal}`);
        // A role that may list and may not watch has seen nothing.
        watch.spans = watch.spans.filter(({ from, to }) => from !== to);
      };
      void new Follower(this.#open, { resource, namespace }, listener)
        .run(ending.signal)
        .catch(onRefusal)
        .finally(() => {
          this.#running.delete(watch);
          resolve(false);
        });
    });
  }

  /** An earlier run may have watched more. */
  #forgetUnwatched(): void {
    const starts = [...this.#running.keys()].map(({ kind, namespace }) =>
      namespace ? `${kind}/${namespace}/` : `${kind}/`,
    );
    for (const key of this.store.versions.keys()) {
      if (!starts.some((start) => key.startsWith(start))) this.store.versions.set(key, undefined);
    }
  }
}
