import { Connection } from '../api/connection.ts';
import { Discovery } from '../api/discovery.ts';
import type { Surroundings } from '../credentials/credentials.ts';
import type { ContextEntry } from '../kubeconfig/merge.ts';

export interface Link {
  connection: Connection;
  discovery: Discovery;
}

/** One link for each context, kept until that context's cluster or user changes. */
export class Links {
  readonly #surroundings: Surroundings;
  readonly #open = new Map<string, { settings: string; link: Link }>();

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  to({ name, cluster, user }: ContextEntry): Link {
    const settings = JSON.stringify([cluster, user]);
    const open = this.#open.get(name);
    if (open?.settings === settings) return open.link;
    open?.link.connection.close();
    const connection = new Connection(cluster, user, this.#surroundings);
    const link = { connection, discovery: new Discovery(connection) };
    this.#open.set(name, { settings, link });
    return link;
  }

  close(): void {
    for (const { link } of this.#open.values()) link.connection.close();
    this.#open.clear();
  }
}
