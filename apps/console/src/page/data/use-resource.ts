import { useEffect, useMemo } from 'preact/hooks';
import type { LiveEvent } from '../../api/types.ts';
import { latestEvent } from './live.ts';
import { request, type RequestError } from './request.ts';
import { Store, useStore } from './store.ts';

/** The least time between two fetches of one resource, so that an alert storm is no storm of requests. */
const PAUSE_MS = 250;

interface Loaded<Data> {
  /** It stays when a later fetch fails. */
  data?: Data | undefined;
  error?: RequestError | undefined;
}

export interface Resource<Data> extends Loaded<Data> {
  reload: () => void;
}

interface Refreshing {
  /** The events after which it is fetched again. A new connection always counts. */
  on?: (event: LiveEvent) => boolean;
  /** For what changes with no event. */
  everySeconds?: number;
}

/** Fetches one path, one request at a time, so that an old answer never replaces a newer one. */
class Loader<Data> extends Store<Loaded<Data>> {
  readonly #path: string;
  #isFetching = false;
  #isWanted = false;

  constructor(path: string) {
    super({});
    this.#path = path;
  }

  readonly reload = (): void => {
    this.#isWanted = true;
    if (!this.#isFetching) void this.#fetchWhileWanted();
  };

  async #fetchWhileWanted(): Promise<void> {
    this.#isFetching = true;
    while (this.#isWanted) {
      this.#isWanted = false;
      try {
        this.set({ data: await request<Data>('GET', this.#path) });
      } catch (error) {
        this.set({ data: this.value.data, error: error as RequestError });
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    this.#isFetching = false;
  }
}

/** What the API has at a path, kept up to date. */
export function useResource<Data>(path: string, { on, everySeconds }: Refreshing = {}): Resource<Data> {
  const loader = useMemo(() => new Loader<Data>(path), [path]);

  useEffect(() => {
    loader.reload();
    const unsubscribe = latestEvent.subscribe((event) => {
      if (event && (event.type === 'hello' || on?.(event))) loader.reload();
    });
    const reloadIfSeen = (): void => {
      if (!document.hidden) loader.reload();
    };
    const timer = everySeconds && window.setInterval(reloadIfSeen, everySeconds * 1000);
    return () => {
      unsubscribe();
      window.clearInterval(timer);
    };
  }, [loader]);

  return { ...useStore(loader), reload: loader.reload };
}
