import { ConfigError, untilAborted, type Impersonation } from '@bowline/kit';
import { Discovery } from './api/discovery.ts';
import { impersonationHeaders } from './api/impersonation.ts';
import type { ContextEntry } from './kubeconfig/merge.ts';
import type { Link, Links } from './links.ts';
import { whoAmI } from './who-am-i.ts';

const CHECK_TIMEOUT_MS = 55_000;

/** A context's own `as` may be what holds back a stronger credential, so a caller's identity must not replace it. */
function refuseOwnImpersonation({ name, user }: ContextEntry): void {
  if (Object.keys(impersonationHeaders(user)).length === 0) return;
  throw new ConfigError(
    `The context "${name}" cannot be used under team.impersonate: its user has "as" settings, and to replace those could widen access. Give Bowline a context without them.`,
  );
}

/**
 * One caller's links under `team.impersonate`. Each borrows the credential of the server's own link, and nothing else.
 * What is remembered by link, such as discovery and the Prometheus that was found, is thus this caller's alone.
 */
export class ImpersonatedLinks {
  readonly #shared: Links;
  readonly #caller: Impersonation;
  readonly #bySharedLink = new WeakMap<Link, Promise<Link>>();

  constructor(shared: Links, caller: Impersonation) {
    this.#shared = shared;
    this.#caller = caller;
  }

  to(context: ContextEntry, signal: AbortSignal): Promise<Link> {
    refuseOwnImpersonation(context);
    const shared = this.#shared.to(context);
    let link = this.#bySharedLink.get(shared);
    if (!link) {
      link = this.#open(shared);
      this.#bySharedLink.set(shared, link);
      link.catch(() => this.#bySharedLink.delete(shared));
    }
    return untilAborted(link, signal);
  }

  /** A proxy in between may drop the headers. Every request would then run with the server's own rights. */
  async #open(shared: Link): Promise<Link> {
    const connection = shared.connection.as(this.#caller);
    const { user } = this.#caller;
    const takenFor = await whoAmI(connection, AbortSignal.timeout(CHECK_TIMEOUT_MS));
    if (takenFor !== user) {
      throw new ConfigError(
        `${connection.server} ignores impersonation: it took a request as "${user}" for one by "${takenFor}". Under team.impersonate it is not used.`,
      );
    }
    const seenSecrets = shared.seenSecrets.onlyOf(JSON.stringify(this.#caller));
    return { ...shared, connection, discovery: new Discovery(connection), seenSecrets };
  }
}
