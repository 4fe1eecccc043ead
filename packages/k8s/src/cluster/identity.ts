import { NAMESPACES } from '../objects/kinds.ts';
import { hasStatus } from './api/errors.ts';
import type { Cluster } from './cluster.ts';

export interface Identity {
  context: string;
  server: string;
  /**
   * Of the namespace kube-system, where we may read it. It tells a rebuilt cluster from the old one at the same URL.
   */
  uid?: string | undefined;
  /** The user as whom the requests run, under `team.impersonate`. */
  as?: string | undefined;
}

export async function identify(cluster: Cluster): Promise<Identity> {
  const system = await cluster
    .beyondScope()
    .find({ resource: NAMESPACES, name: 'kube-system' })
    .catch((error: unknown) => {
      if (hasStatus(error, 403)) return undefined;
      throw error;
    });
  return { ...placeOf(cluster), uid: system?.metadata.uid };
}

/** What is known of it without a request. */
export function placeOf({ context, server, link }: Cluster): Identity {
  return { context: context.name, server, as: link.connection.caller?.user };
}

/** All that decides as whom a request runs. It holds the credential, so it may only go into a keyed hash. */
export function runsAs({ context, link }: Cluster): unknown {
  const { caller } = link.connection;
  return [context.user, caller?.user, caller?.groups.toSorted()];
}

/** A tunnel's URL changes from day to day, and a context's name from machine to machine. */
export const isSameCluster = (a: Identity, b: Identity): boolean =>
  a.uid && b.uid ? a.uid === b.uid : a.server === b.server;
