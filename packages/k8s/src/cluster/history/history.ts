// `k8s.history` for one server process: it watches if it is switched on, and reads what any process has stored.
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { endOfMemory, matchesAnyGlob, messageOf, withDeadline, type Environment } from '@bowline/kit';
import type { K8sConfig } from '../../config.ts';
import type { Cluster } from '../cluster.ts';
import { identify } from '../identity.ts';
import type { Clusters } from '../reachable-clusters.ts';
import { historyFolder, historyRoot } from './files.ts';
import { readRuns, type Run } from './run.ts';
import { HistoryStore, removeAbandoned } from './store.ts';
import { Watcher } from './watcher.ts';

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
const OPEN_SECONDS = 60;

/** The folder of a cluster's history, and the runs that have written to it, the latest first. */
export interface StoredHistory {
  folder: string;
  runs: Run[];
}

export class History {
  /** Why a watch has not begun, by its context. The name is empty where not even that is known. */
  readonly faults = new Map<string, string>();
  readonly #clusters: Clusters;
  readonly #config: K8sConfig;
  readonly #env: Environment;
  readonly #watchers: Watcher[] = [];
  readonly #closing = new AbortController();

  /** `clusters` has the server's own credentials, and is no caller's. */
  constructor(clusters: Clusters, env: Environment) {
    this.#clusters = clusters;
    this.#config = clusters.config;
    this.#env = env;
  }

  /** A server that ends with its one command would only list everything, and stop. */
  get watches(): boolean {
    const { history, from, toolset } = this.#config;
    return (
      history.enabled === true && from === undefined && toolset !== 'health' && endOfMemory(this.#env) !== undefined
    );
  }

  /** Returns at once. What fails is tried again until `close`. */
  start(): void {
    if (!this.watches) return;
    // Each change leaves an object's last version behind. By default V8 collects those only once its heap has quadrupled.
    setFlagsFromString('--heap-growing-percent=30');
    void removeAbandoned(historyRoot(this.#env)).catch(() => {});
    void this.#keepTrying('', async () => {
      for (const name of await this.contextNames()) void this.#watch(name);
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#watchers.map((watcher) => watcher.close()));
  }

  /** Those that the settings ask to watch. */
  async contextNames(): Promise<string[]> {
    const globs = this.#config.history.contexts;
    if (!globs) return [(await this.#clusters.open(undefined, this.#closing.signal)).context.name];
    const { contexts } = await this.#clusters.list();
    return contexts.map(({ name }) => name).filter((name) => matchesAnyGlob(globs, name));
  }

  /** Undefined if `k8s.history` is switched off, or nothing is stored of this cluster. */
  async stored({ server }: Cluster): Promise<StoredHistory | undefined> {
    if (this.#config.history.enabled === false) return undefined;
    const folder = historyFolder(this.#env, server);
    // This process knows more of its own runs than their files say, above all when the disk is full.
    const own = this.#watchers
      .filter(({ store, isReady }) => isReady && store.folder === folder)
      .map(({ store }) => ({ ...store.run, aliveAt: Date.now() }));
    const onDisk = await readRuns(folder).catch(() => []);
    const runs = [...own, ...onDisk.filter(({ id }) => !own.some((run) => run.id === id))];
    return runs.length > 0 ? { folder, runs } : undefined;
  }

  async #watch(name: string): Promise<void> {
    let watcher: Watcher | undefined;
    await this.#keepTrying(name, async () => {
      watcher ??= await this.#openWatcher(name);
      await watcher.start();
    });
  }

  async #openWatcher(name: string): Promise<Watcher> {
    const { server, uid } = await withDeadline(OPEN_SECONDS, this.#closing.signal, async (signal) =>
      identify(await this.#clusters.open(name, signal)),
    );
    const { history, scope } = this.#config;
    const namespaces = [history.namespaces, scope.namespaces].filter((globs) => globs !== undefined);
    const store = new HistoryStore(historyFolder(this.#env, server), history, { clusterUid: uid, namespaces });
    await store.resume();
    this.#closing.signal.throwIfAborted();
    const watcher = new Watcher(store, async (signal) => {
      const cluster = await this.#clusters.open(name, signal);
      if (cluster.server !== server) throw new Error(`The context "${name}" now has another server. Restart Bowline.`);
      return cluster;
    });
    this.#watchers.push(watcher);
    return watcher;
  }

  async #keepTrying(name: string, work: () => Promise<void>): Promise<void> {
    const { signal } = this.#closing;
    let pauseMs = FIRST_PAUSE_MS;
    while (!signal.aborted) {
      try {
        await work();
        this.faults.delete(name);
        return;
      } catch (error) {
        this.faults.set(name, messageOf(error));
      }
      await sleep(pauseMs, undefined, { signal, ref: false }).catch(() => {});
      pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
    }
  }
}
