import { createDispatcher } from '@bowline/kit/http';
import type { Dispatcher } from 'undici';
import { readCa, type Credential } from '../credentials/credentials.ts';
import type { ClusterEntry } from '../kubeconfig/file.ts';

/** The kept-alive sockets to one API server. A new client certificate gets new ones. */
export class Sockets {
  readonly #cluster: ClusterEntry;
  readonly #proxy: string | undefined;
  #pool: { cert: string | undefined; dispatcher: Promise<Dispatcher> } | undefined;

  constructor(cluster: ClusterEntry, proxy: string | undefined) {
    this.#cluster = cluster;
    this.#proxy = proxy;
  }

  dispatcher({ cert, key }: Credential): Promise<Dispatcher> {
    if (this.#pool && this.#pool.cert === cert) return this.#pool.dispatcher;
    this.close();
    const servername = this.#cluster['tls-server-name'];
    const dispatcher = readCa(this.#cluster).then((ca) => {
      const rejectUnauthorized = !this.#cluster['insecure-skip-tls-verify'];
      const tls = { ca, cert, key, rejectUnauthorized, servername };
      // kubectl uses the cluster's TLS settings for an https proxy too.
      return createDispatcher({ proxy: this.#proxy, tls, proxyTls: tls });
    });
    this.#pool = { cert, dispatcher };
    dispatcher.catch(() => {
      this.#pool = undefined;
    });
    return dispatcher;
  }

  /** Lets the requests that are under way finish. */
  close(): void {
    this.#pool?.dispatcher.then((dispatcher) => dispatcher.close()).catch(() => {});
    this.#pool = undefined;
  }
}
