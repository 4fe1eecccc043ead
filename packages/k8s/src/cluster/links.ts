import type { Environment, Redactor } from '@bowline/kit';
import { Connection } from './api/connection.ts';
import { Discovery } from './api/discovery.ts';
import type { CredentialDependencies } from './credentials/credentials.ts';
import type { ContextEntry } from './kubeconfig/merge.ts';
import type { SeenSecrets } from './seen-secrets.ts';

export interface LinkDependencies extends CredentialDependencies {
  seenSecrets: SeenSecrets;
}

export interface Link {
  connection: Connection;
  discovery: Discovery;
  /** These three outlast the link. */
  env: Environment;
  redactor: Redactor;
  seenSecrets: SeenSecrets;
}

/** One link for each context, kept until that context's cluster or user changes. */
export class Links {
  readonly #dependencies: LinkDependencies;
  readonly #open = new Map<string, { settings: string; link: Link }>();

  constructor(dependencies: LinkDependencies) {
    this.#dependencies = dependencies;
  }

  to({ name, cluster, user }: ContextEntry): Link {
    const settings = JSON.stringify([cluster, user]);
    const open = this.#open.get(name);
    if (open?.settings === settings) return open.link;
    open?.link.connection.close();
    const connection = new Connection(cluster, user, this.#dependencies);
    const { env, redactor, seenSecrets } = this.#dependencies;
    const link = { connection, discovery: new Discovery(connection), env, redactor, seenSecrets };
    this.#open.set(name, { settings, link });
    return link;
  }

  close(): void {
    for (const { link } of this.#open.values()) link.connection.close();
    this.#open.clear();
  }
}
